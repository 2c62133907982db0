package org.vatchain.kernel.rules;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.state.Cause;
import org.vatchain.kernel.state.VatInfo;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** What an owner has done to a vat through the host. Each order settles {@code result}. */
record Orders(Core core) {
  private static final int WAITING_MAX = 16;

  void deploy(Action.Deploy deploy, PromiseRef result) {
    Action.Purchase purchase = core.state().purchases.remove(deploy.id());
    String name = deploy.vat().name();
    if (purchase == null) {
      start(deploy.vat(), result, Router.KERNEL);
    } else {
      core.accounts().open(name);
      start(deploy.vat(), result, name);
      // At once, or the vat would count as paused until it had started.
      core.accounts().fund(name, purchase.computrons());
      core.state().causes.insert(result, new Cause.Bought(purchase.gas(), 0));
    }
  }

  @CanIgnoreReturnValue
  VatId start(VatSpec spec, PromiseRef result, String party) {
    if (spec.name().equals(Capabilities.VAT_ADMIN.kind())) {
      throw new BadInput("the vat name \"" + spec.name() + "\" is taken");
    }
    Program program = new Bundles(core).program(spec.code());
    VatInfo info =
        new VatInfo(spec.name(), true, spec.chainAccess(), program, 0, spec.critical(), true, null);
    Births births = new Births(core);
    Object parameters =
        VatParameters.parse(spec.parametersJson(), spec.chainAccess() ? births.nextId() : null);
    return births.create(info, parameters, spec.keepsHistory(), result, party);
  }

  /** It goes before all that the vat has waiting, and cuts short any step but a start. */
  void upgrade(Action.Upgrade action, PromiseRef result) {
    Action.Purchase purchase = core.state().purchases.remove(action.id());
    VatState vat = withRoom(action.vat());
    Program program = new Bundles(core).program(action.code());
    Delivery delivery =
        action.style() == Action.UpgradeStyle.DURABLE
            ? new Delivery.Upgrade(
                program, VatParameters.ofUpgrade(vat, action.parametersJson()), "vat upgraded")
            : new Delivery.Replay(program, action.style() == Action.UpgradeStyle.REPLAY_DRY_RUN);
    new Births(core).upgrade(vat, program, delivery, result, true);
    Windows windows = new Windows(core);
    if (!windows.awaitsNewCode(vat)) {
      windows.withdraw(vat);
      vat.clock.set(Math.min(vat.clock.get(), core.state().now.get()));
    }
    if (purchase != null) {
      core.state().causes.insert(result, new Cause.Bought(purchase.gas(), purchase.computrons()));
    }
  }

  void terminate(Action.Terminate action, PromiseRef result) {
    VatState vat = new Directory(core).find(action.vat());
    if (vat.info.require().critical()) {
      throw new BadInput(
          "the vat " + action.vat() + " is critical, so ending it would halt the chain");
    }
    new Endings(core).doom(vat.id, true, CapData.error(action.reason()));
    core.promises().fulfill(result, ImmutableMap.of("vat", vat.id.toString()));
  }

  void dropHistory(Action.DropHistory action, PromiseRef result) {
    core.inputs().add(withRoom(action.vat()), new Delivery.DropHistory(), result, true);
  }

  private VatState withRoom(String nameOrId) {
    VatState vat = new Directory(core).find(nameOrId);
    if (vat.urgent.size() >= WAITING_MAX) {
      throw new BadInput("the vat has " + WAITING_MAX + " of its owner's orders waiting");
    }
    return vat;
  }
}
