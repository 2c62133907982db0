package org.vatchain.worker;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.CdpContract;
import org.vatchain.worker.liveslots.XsnapVersion;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.worker.remote.RemoteSite;

/** A JavaScript vat on a host, over gRPC. Each of the suite's directories is one vat there. */
class RemoteVatContractTest extends CdpContract<VatInput, VatOutput> {
  private final Map<Path, TestHost> hosts = new HashMap<>();
  private final Map<Path, RemoteSite> sites = new HashMap<>();

  @AfterEach
  void stopHosts() {
    hosts.values().forEach(TestHost::close);
  }

  @Override
  protected Cdp<VatInput, VatOutput> open(Path directory) {
    if (!hosts.containsKey(directory)) {
      TestHost host = new TestHost(directory, new XsnapVersion());
      hosts.put(directory, host);
      sites.put(directory, host.connect(host.caller("node", 1, false)));
      sites.get(directory).create(VatDriver.VAT);
    }
    return sites.get(directory).open(VatDriver.VAT);
  }

  @Override
  protected VatInput input(long step, int variant) {
    return new JavaScriptVatContractTest().input(step, variant);
  }
}
