package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.state.Holdings;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.VatInfo;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** Creating and upgrading vats. Each is one step in the vat's own queue. */
public record Births(Core core) {
  private static final int VATS_MAX = 100_000_000;

  /** Billed at once, whatever its start will cost. */
  private static final long BIRTH_COMPUTRONS = 5_000_000;

  public static Passable.Reference root(VatId vat) {
    return Passable.Reference.to(ObjectRef.rootOf(vat), "root");
  }

  /**
   * Creates a vat, which takes messages at once. They wait behind its start.
   *
   * @param creator the party that pays for the vat from now on, unless it is exempt
   */
  @CanIgnoreReturnValue
  public VatId create(
      VatInfo info,
      Object parameters,
      boolean keepsHistory,
      @Nullable PromiseRef answer,
      String creator) {
    KernelState state = core.state();
    if (info.named()
        && (state.vatsByName.get(info.name()) != null || VatId.parse(info.name()).isPresent())) {
      throw new BadInput("the vat name \"" + info.name() + "\" is taken");
    }
    if (state.vatCount.get() == VATS_MAX) {
      throw new BadInput("this chain has made " + VATS_MAX + " vats, which is the limit");
    }
    VatState vat = state.vat(nextId());
    state.vatCount.add(1);
    // Agoric sets such a vat no limit, so passing ours must not end it, and every wallet with it.
    boolean unlimited =
        state.bridgeOwner.get() != null
            && info.meter() == null
            && !core.accounts().isBilled(creator);
    vat.info.set(unlimited ? info.survivingFaults() : info);
    vat.version.set(Migrations.VERSION);
    core.ledger().report(Report.Runs.of(vat.id, info.program()));
    if (info.named()) {
      state.vatsByName.put(info.name(), vat.id);
    }
    if (core.accounts().isBilled(creator)) {
      vat.payer.set(creator);
      core.accounts().bill(creator, BIRTH_COMPUTRONS);
      core.ledger().report(new Report.Billed(vat.id, creator));
    }
    // A root is counted for as long as its vat lives, because an upgrade keeps its identity.
    core.references().setHold(vat, ObjectRef.rootOf(vat.id), Hold.EXPORTED);
    core.references().retain(ObjectRef.rootOf(vat.id));
    Delivery.Create create =
        new Delivery.Create(info.program(), CapData.of(parameters), keepsHistory);
    VatParameters.keep(vat, create.parameters());
    core.inputs().add(vat, create, answer, false);
    return vat.id;
  }

  /** Refuses a birth that would be on credit, since it leaves entries on every node. */
  public void requireFunds(String creator) {
    if (core.accounts().spendable(creator) < BIRTH_COMPUTRONS) {
      throw new BadInput(
          "the vat's funds do not cover the " + BIRTH_COMPUTRONS + " computrons of a birth");
    }
  }

  /** Queues a {@link Delivery.Upgrade} or a {@link Delivery.Replay}. */
  public void upgrade(
      VatState vat,
      Program program,
      Delivery upgrade,
      @Nullable PromiseRef answer,
      boolean urgent) {
    if ((program.content() == null) != (vat.info.require().program().content() == null)) {
      throw new BadInput("an upgrade cannot change a vat's language");
    }
    core.inputs().add(vat, upgrade, answer, urgent);
  }

  VatId nextId() {
    return new VatId(Math.toIntExact(core.state().vatCount.get() + 1));
  }

  private void run(VatState vat, Program program, long incarnation) {
    vat.info.set(vat.info.require().running(program, incarnation));
    core.ledger().report(Report.Runs.of(vat.id, program));
  }

  /** The parameters that are kept pay rent with the code. */
  private void holdCode(VatState vat, Program program) {
    CapData parameters = vat.parameters.get();
    int parameterBytes = parameters == null ? 0 : parameters.body().length();
    core.accounts()
        .hold(
            vat,
            held ->
                new Holdings(
                    held.stateBytes(),
                    core.state().bundleSize(requireNonNull(program.content())) + parameterBytes,
                    held.replayComputrons()));
  }

  /** Records and announces a creation, an upgrade or a migration that has gone through. */
  void complete(VatState vat, Queued queued) {
    VatInfo info = vat.info.require();
    if (queued.delivery() instanceof Delivery.Upgrade upgrade) {
      VatParameters.keep(vat, upgrade.parameters());
    }
    if (!(queued.delivery() instanceof Delivery.Replay replay && replay.dryRun())) {
      Optional.ofNullable(queued.delivery().program()).ifPresent(code -> holdCode(vat, code));
    }
    if (queued.delivery() instanceof Delivery.Create) {
      core.promises()
          .fulfill(
              queued.answer(),
              info.named()
                  ? ImmutableMap.of("vat", vat.id.toString())
                  : ImmutableMap.of(
                      "adminNode", Capabilities.ADMIN_NODE.of(vat.id), "root", root(vat.id)));
      return;
    } else if (queued.delivery() instanceof Delivery.Upgrade upgrade) {
      run(vat, upgrade.program(), info.incarnation() + 1);
      ObjectRef published = core.state().publishedBy(vat);
      if (published != null && core.state().objects.require(published).owner() == null) {
        new Directory(core).unpublish(vat);
      }
    } else if (queued.delivery() instanceof Delivery.Replay replay && !replay.dryRun()) {
      run(vat, replay.program(), info.incarnation());
    } else if (queued.delivery() instanceof Delivery.Migrate migrate) {
      vat.info.set(info.running(info.program().on(migrate.workerVersion()), info.incarnation()));
    }
    if (queued.answer() != null) {
      BigDecimal incarnation = BigDecimal.valueOf(vat.info.require().incarnation());
      core.promises().fulfill(queued.answer(), ImmutableMap.of("incarnationNumber", incarnation));
    }
  }
}
