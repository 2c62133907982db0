package org.vatchain.kernel.rules;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.function.Consumer;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.state.Cause;
import org.vatchain.kernel.state.KernelPromise.Audience;
import org.vatchain.kernel.state.KernelPromise.Watch;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;

/** The host's actions: the queue in which they wait, and what each does when it is admitted. */
record Inbound(Core core, Router router) {

  /** Takes in one of a block's actions. Those that give no vat work to do need not wait. */
  void accept(Action action, long height) {
    KernelState state = core.state();
    if (action instanceof Action.InstallBundle install) {
      answer(
          install.id(),
          result ->
              core.promises().fulfill(result, new Bundles(core).install(install.bundle()).id()));
    } else if (action instanceof Action.UninstallBundle uninstall) {
      answer(
          uninstall.id(),
          result -> {
            new Bundles(core).uninstall(uninstall.bundleId(), height);
            core.promises().fulfill(result, uninstall.bundleId());
          });
    } else if (action instanceof Action.Answer answer) {
      new Requests(core).passOn(answer);
    } else if (action instanceof Action.Purchase purchase) {
      state.purchases.insert(purchase.id(), purchase);
    } else if (action instanceof Action.Fund fund) {
      core.accounts().fund(fund.vat(), fund.computrons());
    } else if (action instanceof Action.Stored stored) {
      core.accounts().grow(stored.vat(), 0, stored.bytes());
    } else if (action instanceof Action.Bridged bridged) {
      new BridgeLines(core).add(bridged);
    } else if (action instanceof Action.SetRent rent) {
      state.rent.set(rent.computrons());
    } else if (action instanceof Action.Upgrade
        || action instanceof Action.Terminate
        || action instanceof Action.DropHistory) {
      state.priorityInbound.add(action);
    } else {
      state.inbound.add(action);
    }
  }

  /** Carries out an action whose turn has come. */
  void admit(Action action) {
    core.ledger().event(Ledger.Event.ADMIT);
    core.ledger().charge(Ledger.COMPUTRONS_PER_ITEM);
    Orders orders = new Orders(core);
    if (action instanceof Action.Call call) {
      answer(call.id(), result -> call(call, result));
    } else if (action instanceof Action.Bridged bridged) {
      Audience audience = bridged.id().isEmpty() ? Audience.NOBODY : Audience.CHAIN;
      core.promises().watched(new Watch(bridged.id(), audience), result -> cross(bridged, result));
    } else if (action instanceof Action.CallRoot call) {
      core.promises()
          .watched(new Watch(call.id(), Audience.OPERATOR), result -> callRoot(call, result));
    } else if (action instanceof Action.Deploy deploy) {
      answer(deploy.id(), result -> orders.deploy(deploy, result));
    } else if (action instanceof Action.Upgrade upgrade) {
      answer(upgrade.id(), result -> orders.upgrade(upgrade, result));
    } else if (action instanceof Action.Terminate terminate) {
      answer(terminate.id(), result -> orders.terminate(terminate, result));
    } else if (action instanceof Action.DropHistory drop) {
      answer(drop.id(), result -> orders.dropHistory(drop, result));
    } else {
      checkState(action instanceof Action.CollectGarbage, "%s is out of place", action);
      Streams.stream(core.state().allVats())
          .filter(VatState::isAlive)
          .forEach(vat -> core.inputs().add(vat, new Delivery.Reap(), null, false));
    }
  }

  void send(ObjectRef target, String method, List<?> args, PromiseRef result) {
    Message message = Message.of(target, method, args, result);
    charge(message);
    router.route(message, Router.KERNEL);
  }

  /** Hands an action to the bridge's handler. */
  void cross(Action.Bridged action, PromiseRef result) {
    ObjectRef handler = core.state().bridgeHandler.get();
    if (handler == null) {
      throw new BadInput("no vat listens to the bridge");
    }
    Object body = PlainJson.parse(action.json(), "the action");
    send(handler, "inbound", List.of(action.port(), body), result);
  }

  private void charge(Message message) {
    core.ledger().charge(message.methargs().body().length());
  }

  private void answer(String id, Consumer<PromiseRef> work) {
    core.promises().watched(new Watch(id, Audience.CHAIN), work);
  }

  private void callRoot(Action.CallRoot call, PromiseRef result) {
    ObjectRef root = ObjectRef.rootOf(new Directory(core).find(call.vat()).id);
    send(root, call.method(), TransactionCall.parseArguments(call.argsJson()), result);
  }

  private void call(Action.Call call, PromiseRef result) {
    Action.Purchase purchase = core.state().purchases.remove(call.id());
    VatState vat = new Directory(core).find(call.vat());
    ObjectRef target = core.state().published.get(call.vat());
    if (target == null) {
      throw new BadInput("the vat " + vat.info.require().name() + " has published nothing");
    }
    TransactionCall parsed = TransactionCall.of(call);
    int waitingMax = core.state().params.require().backlogMax();
    if (vat.callCount.get() >= waitingMax) {
      throw new BadInput("the vat has " + waitingMax + " calls waiting");
    }
    Delivery delivery = parsed.deliveryTo(target, result);
    charge(requireNonNull(delivery.message()));
    core.inputs()
        .addCall(
            vat,
            delivery,
            purchase == null
                ? new Cause.Bought(0, core.state().params.require().deliveryComputronsMax())
                : new Cause.Bought(purchase.gas(), purchase.computrons()));
  }
}
