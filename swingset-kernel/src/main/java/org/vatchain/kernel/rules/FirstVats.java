package org.vatchain.kernel.rules;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.state.KernelPromise.Audience;
import org.vatchain.kernel.state.KernelPromise.Watch;
import org.vatchain.kernel.state.VatInfo;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** Starts a chain's first vats. */
record FirstVats(Core core, Inbound inbound, Scheduler scheduler) {
  private static final String TIMER = "timer";

  /** Beyond a phase for each vat. What is still to do after that goes on in ordinary blocks. */
  private static final int EXTRA_PHASES_MAX = 100;

  void run(Action.Genesis genesis) {
    core.state().params.set(genesis.params());
    genesis.bundles().forEach(this::install);
    Map<String, Object> roots = new TreeMap<>();
    roots.put(Capabilities.VAT_ADMIN.kind(), Capabilities.VAT_ADMIN.of(""));
    roots.put(TIMER, Births.root(startTimer()));
    for (VatSpec spec : genesis.vats()) {
      watch(
          "the vat " + spec.name(),
          result ->
              roots.put(spec.name(), Births.root(inbound.start(spec, result, Router.KERNEL))));
    }
    throwIfFailed();
    if (genesis.bootstrap() != null) {
      bootstrap(genesis.bootstrap(), roots);
    }
    for (int phases = genesis.vats().size() + EXTRA_PHASES_MAX;
        phases > 0 && !scheduler.isIdle();
        phases--) {
      scheduler.runBackground();
      throwIfFailed();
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

  private void bootstrap(String name, Map<String, Object> roots) {
    VatId vat = core.state().vatsByName.get(name);
    if (vat == null) {
      throw new BadInput("\"bootstrap\" must name one of the vats, not \"" + name + "\"");
    }
    Map<String, Object> devices =
        ImmutableMap.of(
            TIMER,
            Capabilities.TIMER_DEVICE.device(""),
            Capabilities.VAT_ADMIN.kind(),
            Capabilities.VAT_ADMIN.device(""));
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
