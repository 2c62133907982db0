package org.vatchain.kernel.services;

import com.google.common.collect.ImmutableMap;
import java.util.Map;
import org.vatchain.kernel.rules.Alarm;
import org.vatchain.kernel.rules.Capabilities;
import org.vatchain.kernel.rules.Core;
import org.vatchain.kernel.rules.Service;

/** Every service, by the kind that its references carry. */
public final class Services {
  private Services() {}

  public static Map<String, Service> of(Core core) {
    VatAdmin vatAdmin = new VatAdmin(core);
    ChainService chain = new ChainService(core);
    return ImmutableMap.of(
        Capabilities.VAT_ADMIN.kind(), vatAdmin::serveRoot,
        Capabilities.VAT_ADMIN_SERVICE.kind(), vatAdmin::serveService,
        Capabilities.ADMIN_NODE.kind(), vatAdmin::serveAdminNode,
        Capabilities.METER.kind(), new Meters(core.state())::serve,
        Capabilities.CHAIN.kind(), chain::serveChain,
        Capabilities.STORAGE_NODE.kind(), call -> chain.serveStorageNode(call, true),
        Capabilities.BARE_STORAGE_NODE.kind(), call -> chain.serveStorageNode(call, false),
        Capabilities.BRIDGE.kind(), new BridgeService(core),
        Capabilities.ALARM.kind(), new Alarm(core));
  }
}
