package org.vatchain.kernel.services;

import java.util.List;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.rules.Core;
import org.vatchain.kernel.rules.Requests;
import org.vatchain.kernel.rules.Service;
import org.vatchain.kernel.rules.ServiceCall;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.Kref.ObjectRef;

/**
 * Agoric's bridge device, as an ordinary object. The host answers a message out in a later round,
 * so no vat ever waits in the middle of a delivery.
 */
record BridgeService(Core core) implements Service {
  private static final Pattern PORT = Pattern.compile("[A-Za-z0-9_-]{1,64}");

  @Override
  public Object serve(ServiceCall call) {
    return switch (call.method()) {
      case "callOutbound" -> callOutbound(call);
      case "registerInboundHandler" -> register(call);
      default -> throw call.unknownMethod();
    };
  }

  /** Each port has a line of its own, so that a flood of storage writes holds up no payment. */
  private Object callOutbound(ServiceCall call) {
    String port = call.text(0);
    if (!PORT.matcher(port).matches()) {
      throw new BadInput("a port's name is 1 to 64 letters, digits, _ or -");
    }
    return new Requests(core)
        .forward(Report.Request.BRIDGE + port, port, List.of(call.arg(1)), call);
  }

  private Object register(ServiceCall call) {
    if (!(call.arg(0) instanceof Passable.Reference reference
        && reference.slot() instanceof ObjectRef handler)) {
      throw new BadInput("the bridge's handler must be a remotable object");
    }
    core.references().retain(handler);
    ObjectRef former = core.state().bridgeHandler.get();
    core.state().bridgeHandler.set(handler);
    if (former != null) {
      core.references().release(former);
    }
    return Passable.Constant.UNDEFINED;
  }
}
