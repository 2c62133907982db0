package org.vatchain.kernel.rules;

import com.google.common.collect.ImmutableMap;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.state.KernelPromise.Audience;
import org.vatchain.kernel.state.KernelPromise.Watch;
import org.vatchain.kernel.state.VatInfo;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** Starts a chain's first vats, and runs them until they come to rest. */
final class FirstVats {
  private static final String TIMER = "timer";

  /** Beyond a phase for each vat. What is still to do after that goes on in ordinary blocks. */
  private static final int EXTRA_PHASES_MAX = 100;

  /** Agoric's bootstrap starts dozens of vats, and has hundreds of rounds with the host. */
  private static final int BRIDGED_PHASES_MAX = 2000;

  private final Core core;
  private final Inbound inbound;
  private final Scheduler scheduler;
  private final Queue<Action.Bridged> firstActions = new ArrayDeque<>();
  private @Nullable String argvJson;
  private int phasesLeft;

  FirstVats(Core core, Inbound inbound, Scheduler scheduler) {
    this.core = core;
    this.inbound = inbound;
    this.scheduler = scheduler;
  }

  void openBridge(Action.OpenBridge opening) {
    argvJson = opening.argvJson();
    firstActions.addAll(opening.firstActions());
  }

  void start(Action.Genesis genesis) {
    core.state().params.set(genesis.params());
    genesis.bundles().forEach(this::install);
    Map<String, Object> roots = new TreeMap<>();
    roots.put(Capabilities.VAT_ADMIN.kind(), Capabilities.VAT_ADMIN.of(""));
    roots.put(TIMER, Births.root(startTimer()));
    for (VatSpec listed : genesis.vats()) {
      VatSpec spec = listed.name().equals(genesis.bootstrap()) ? withArgv(listed) : listed;
      watch(
          "the vat " + spec.name(),
          result ->
              roots.put(
                  spec.name(), Births.root(new Orders(core).start(spec, result, Router.KERNEL))));
    }
    throwIfFailed();
    if (genesis.bootstrap() != null) {
      bootstrap(genesis.bootstrap(), roots);
    } else if (argvJson != null) {
      throw new BadInput("a chain with a bridge needs a bootstrap vat");
    }
    phasesLeft = argvJson == null ? genesis.vats().size() + EXTRA_PHASES_MAX : BRIDGED_PHASES_MAX;
  }

  boolean hasPhasesLeft() {
    return phasesLeft > 0;
  }

  /** Runs until only the host could give the vats more to do, or the phases are spent. */
  void runUntilQuiet() {
    for (; phasesLeft > 0; phasesLeft--) {
      if (scheduler.isIdle()) {
        if (firstActions.isEmpty() || !new Requests(core).areAllServed()) {
          return;
        }
        Action.Bridged next = firstActions.remove();
        watch(next.id(), result -> inbound.cross(next, result));
      }
      scheduler.runBackground(share -> {});
      throwIfFailed();
    }
    if (!firstActions.isEmpty()) {
      throw new BadInput("the vats never came to rest for " + firstActions.element().id());
    }
  }

  private void install(Action.NamedBundle named) {
    new Bundles(core).install(named.bundle());
    if (named.name() != null) {
      if (core.state().bundleIdsByName.get(named.name()) != null) {
        throw new BadInput("two bundles are named \"" + named.name() + "\"");
      }
      core.state().bundleIdsByName.put(named.name(), named.bundle().id());
      core.state().lentBundles.put(named.bundle().id(), true);
    }
  }

  private VatId startTimer() {
    VatInfo info =
        new VatInfo(
            TIMER, true, false, new Program(Program.JAVA_1, TIMER, null), 0, true, true, null);
    return new Births(core)
        .create(
            info, ImmutableMap.of("alarm", Capabilities.ALARM.of("")), false, null, Router.KERNEL);
  }

  private VatSpec withArgv(VatSpec vat) {
    if (argvJson == null) {
      return vat;
    }
    Map<Object, Object> parameters =
        new TreeMap<>((Map<?, ?>) PlainJson.parse(vat.parametersJson(), "the parameter object"));
    parameters.put("argv", PlainJson.parse(argvJson, "argv"));
    return vat.withParameters(PlainJson.write(parameters));
  }

  private void bootstrap(String name, Map<String, Object> roots) {
    VatId vat = core.state().vatsByName.get(name);
    if (vat == null) {
      throw new BadInput("\"bootstrap\" must name one of the vats, not \"" + name + "\"");
    }
    Map<String, Object> devices = new TreeMap<>();
    devices.put(TIMER, Capabilities.TIMER_DEVICE.device(""));
    devices.put(Capabilities.VAT_ADMIN.kind(), Capabilities.VAT_ADMIN.device(""));
    if (argvJson != null) {
      devices.put(Capabilities.BRIDGE.kind(), Capabilities.BRIDGE.of(""));
      core.state().bridgeOwner.set(vat);
    }
    watch(
        "bootstrap",
        result ->
            inbound.send(ObjectRef.rootOf(vat), "bootstrap", List.of(roots, devices), result));
  }

  private void watch(String what, Consumer<Kref.PromiseRef> work) {
    core.promises().watched(new Watch(what + " failed", Audience.GENESIS), work);
  }

  private void throwIfFailed() {
    if (!core.ledger().genesisFailures().isEmpty()) {
      throw new BadInput(core.ledger().genesisFailures().get(0));
    }
  }
}
