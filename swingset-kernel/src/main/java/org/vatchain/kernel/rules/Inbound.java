package org.vatchain.kernel.rules;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.state.Cause;
import org.vatchain.kernel.state.KernelPromise.Audience;
import org.vatchain.kernel.state.KernelPromise.Watch;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.VatInfo;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** The host's actions: the queue in which they wait, and what each does when it is admitted. */
record Inbound(Core core, Router router) {
  /** What every JavaScript object inherits was never published by anyone. */
  private static final ImmutableSet<String> INHERITED_METHODS =
      ImmutableSet.of(
          "constructor",
          "hasOwnProperty",
          "isPrototypeOf",
          "propertyIsEnumerable",
          "toLocaleString",
          "toString",
          "valueOf");

  private static final int ORDERS_WAITING_MAX = 16;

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
    if (action instanceof Action.Call call) {
      answer(call.id(), result -> call(call, result));
    } else if (action instanceof Action.Bridged bridged) {
      Audience audience = bridged.id().isEmpty() ? Audience.NOBODY : Audience.CHAIN;
      core.promises().watched(new Watch(bridged.id(), audience), result -> cross(bridged, result));
    } else if (action instanceof Action.CallRoot call) {
      core.promises()
          .watched(
              new Watch(call.id(), Audience.OPERATOR),
              result ->
                  send(
                      ObjectRef.rootOf(find(call.vat()).id),
                      call.method(),
                      arguments(call.argsJson()),
                      result));
    } else if (action instanceof Action.Deploy deploy) {
      answer(deploy.id(), result -> deploy(deploy, result));
    } else if (action instanceof Action.Upgrade upgrade) {
      answer(upgrade.id(), result -> upgrade(upgrade, result));
    } else if (action instanceof Action.Terminate terminate) {
      answer(terminate.id(), result -> terminate(terminate, result));
    } else if (action instanceof Action.DropHistory drop) {
      answer(
          drop.id(),
          result ->
              core.inputs().add(toOrder(drop.vat()), new Delivery.DropHistory(), result, true));
    } else {
      checkState(action instanceof Action.CollectGarbage, "%s is out of place", action);
      reapAll();
    }
  }

  @CanIgnoreReturnValue
  VatId start(VatSpec spec, PromiseRef answer, String party) {
    if (spec.name().equals(Capabilities.VAT_ADMIN.kind())) {
      throw new BadInput("the vat name \"" + spec.name() + "\" is taken");
    }
    Program program = new Bundles(core).program(spec.code());
    VatInfo info =
        new VatInfo(spec.name(), true, spec.chainAccess(), program, 0, spec.critical(), true, null);
    Births births = new Births(core);
    Object parameters =
        parameters(spec.parametersJson(), spec.chainAccess() ? births.nextId() : null);
    return births.create(info, parameters, spec.keepsHistory(), answer, party);
  }

  void send(ObjectRef target, String method, List<?> args, PromiseRef result) {
    router.route(charged(Message.of(target, method, args, result)), Router.KERNEL);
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

  /** What a published method is given. A method that no vat can publish is bad input. */
  static List<Object> callerAndArguments(Action.Call call) {
    if (INHERITED_METHODS.contains(call.method()) || call.method().startsWith("__")) {
      throw new BadInput("target has no method " + Excerpt.quote(call.method()));
    }
    List<Object> args = new ArrayList<>(arguments(call.argsJson()));
    Map<Object, Object> caller =
        new TreeMap<>((Map<?, ?>) PlainJson.parse(call.callerJson(), "the caller"));
    caller.replaceAll(
        (key, value) -> value instanceof BigDecimal number ? number.toBigInteger() : value);
    args.add(0, caller);
    return args;
  }

  /** Whether a call's first argument lists any coins. */
  static boolean bringsCoins(Object caller) {
    return caller instanceof Map<?, ?> fields
        && fields.get("funds") instanceof List<?> funds
        && !funds.isEmpty();
  }

  static Delivery delivery(Message message, String method, Object caller) {
    return bringsCoins(caller)
        ? new Delivery.Pay(message, method, isForeign(caller))
        : new Delivery.Deliver(message, true);
  }

  private static boolean isForeign(Object caller) {
    return caller instanceof Map<?, ?> fields
        && fields.get("sender") instanceof String sender
        && sender.contains("/");
  }

  private Message charged(Message message) {
    core.ledger().charge(message.methargs().body().length());
    return message;
  }

  private void answer(String id, Consumer<PromiseRef> work) {
    core.promises().watched(new Watch(id, Audience.CHAIN), work);
  }

  private void call(Action.Call call, PromiseRef result) {
    Action.Purchase purchase = core.state().purchases.remove(call.id());
    ObjectRef target = core.state().published.get(call.vat());
    if (target == null) {
      throw new BadInput(
          "the vat " + find(call.vat()).info.require().name() + " has published nothing");
    }
    List<Object> args = callerAndArguments(call);
    VatState vat = find(call.vat());
    int waitingMax = core.state().params.require().backlogMax();
    if (vat.callCount.get() >= waitingMax) {
      throw new BadInput("the vat has " + waitingMax + " calls waiting");
    }
    Message message = charged(Message.of(target, call.method(), args, result));
    core.inputs()
        .addCall(
            vat,
            delivery(message, call.method(), args.get(0)),
            purchase == null
                ? new Cause.Bought(0, core.state().params.require().deliveryComputronsMax())
                : new Cause.Bought(purchase.gas(), purchase.computrons()));
  }

  private void deploy(Action.Deploy deploy, PromiseRef result) {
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

  /** It goes before all that the vat has waiting, and cuts short any step but a start. */
  private void upgrade(Action.Upgrade action, PromiseRef result) {
    Action.Purchase purchase = core.state().purchases.remove(action.id());
    VatState vat = toOrder(action.vat());
    Program program = new Bundles(core).program(action.code());
    Delivery delivery =
        action.style() == Action.UpgradeStyle.DURABLE
            ? new Delivery.Upgrade(
                program,
                action.parametersJson().isEmpty()
                    ? Births.LAST_PARAMETERS
                    : parameters(action.parametersJson(), vat),
                "vat upgraded")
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

  private void terminate(Action.Terminate action, PromiseRef result) {
    VatState vat = find(action.vat());
    if (vat.info.require().critical()) {
      throw new BadInput(
          "the vat " + action.vat() + " is critical, so ending it would halt the chain");
    }
    new Endings(core).doom(vat.id, true, CapData.error(action.reason()));
    core.promises().fulfill(result, ImmutableMap.of("vat", vat.id.toString()));
  }

  private void reapAll() {
    for (int number = 1; number <= core.state().vatCount.get(); number++) {
      VatState vat = core.state().vat(new VatId(number));
      if (vat.isAlive()) {
        core.inputs().add(vat, new Delivery.Reap(), null, false);
      }
    }
  }

  private VatState toOrder(String nameOrId) {
    VatState vat = find(nameOrId);
    if (vat.urgent.size() >= ORDERS_WAITING_MAX) {
      throw new BadInput("the vat has " + ORDERS_WAITING_MAX + " of its owner's orders waiting");
    }
    return vat;
  }

  private VatState find(String nameOrId) {
    VatId id = VatId.parse(nameOrId).orElseGet(() -> core.state().vatsByName.get(nameOrId));
    if (id == null || !core.state().vat(id).isAlive()) {
      throw new BadInput("there is no vat named " + Excerpt.quote(nameOrId));
    }
    return core.state().vat(id);
  }

  private static List<?> arguments(String json) {
    if (PlainJson.parse(json, "the argument list") instanceof List<?> args) {
      return args;
    }
    throw new BadInput("the arguments must be a JSON array");
  }

  /** The parameters for a vat's next incarnation. */
  static CapData parameters(String json, VatState vat) {
    return CapData.of(parameters(json, vat.info.require().chainAccess() ? vat.id : null));
  }

  /** Parses a vat's parameters, and adds {@code chain} for the vat given, if any. */
  private static Object parameters(String json, @Nullable VatId chainFor) {
    Object parameters = PlainJson.parse(json, "the parameter object");
    if (chainFor == null) {
      return parameters;
    }
    if (!(parameters instanceof Map<?, ?> given) || given.containsKey("chain")) {
      throw new BadInput("the parameters must be a JSON object without the key \"chain\"");
    }
    Map<Object, Object> all = new TreeMap<>(given);
    all.put("chain", Capabilities.CHAIN.of(chainFor));
    return all;
  }
}
