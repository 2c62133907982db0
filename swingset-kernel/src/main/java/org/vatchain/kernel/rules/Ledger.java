package org.vatchain.kernel.rules;

import com.google.common.collect.Streams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Encoder;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.VatInfo;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/** What one block has cost and has to report. None of it outlives the block. */
public final class Ledger {
  /** The charge for moving one item between queues, or for clearing one entry. */
  public static final long COMPUTRONS_PER_ITEM = 300;

  private static final long CONSOLE_CHARACTERS_MAX = 4 << 20;

  /** The kinds of scheduler event. */
  enum Event {
    COLLECT,
    ADMIT,
    END
  }

  private final List<Report> reports = new ArrayList<>();
  private final SortedSet<VatId> changedVats = new TreeSet<>();
  private final SortedSet<String> changedAccounts = new TreeSet<>();
  private final List<String> genesisFailures = new ArrayList<>();
  private final List<BlockTrace.Step> trace = new ArrayList<>();
  private final Encoder events = new Encoder();
  private long computrons;
  private long deliveries;
  private long consoleCharacters;
  private int roundStart;
  private boolean background = true;

  public void report(Report report) {
    reports.add(report);
  }

  public void charge(long cost) {
    computrons += cost;
  }

  public void console(VatId vat, String name, String level, String text) {
    consoleCharacters += text.length() + name.length() + level.length();
    if (consoleCharacters <= CONSOLE_CHARACTERS_MAX) {
      report(new Report.Console(vat, name, level, text));
    }
  }

  long computrons() {
    return computrons;
  }

  /** Begins the record of an event, to which the caller adds what tells it from others. */
  @CanIgnoreReturnValue
  Encoder event(Event kind) {
    return events.text(kind.name()).number(computrons);
  }

  void beginForeground() {
    background = false;
  }

  void trace(
      VatState vat, VatInput input, Cdp.Collected<VatOutput> collected, @Nullable String action) {
    trace.add(
        new BlockTrace.Step(
            vat.id,
            vat.info.require().name(),
            vat.collectedStep.get(),
            background,
            input,
            collected.output(),
            collected.hash(),
            collected.span(),
            action));
  }

  List<BlockTrace.Step> trace() {
    return trace;
  }

  /** Gives the reports since the last round's end. */
  List<Report> endRound() {
    List<Report> round = List.copyOf(reports.subList(roundStart, reports.size()));
    report(new Report.RoundEnded());
    roundStart = reports.size();
    return round;
  }

  void countDelivery() {
    deliveries++;
  }

  void changed(VatId vat) {
    changedVats.add(vat);
  }

  void changed(String account) {
    changedAccounts.add(account);
  }

  /** A block that fails reports nothing, so the last error's place goes with the cause. */
  void failGenesis(String cause) {
    Stream<String> thrown =
        reports.stream()
            .flatMap(
                report ->
                    report instanceof Report.Console line
                            && line.level().equals(VatOutput.ConsoleLine.THROWN)
                        ? Stream.of(line.text())
                        : Stream.empty());
    genesisFailures.add(cause + Streams.findLast(thrown).map(line -> "; " + line).orElse(""));
  }

  List<String> genesisFailures() {
    return genesisFailures;
  }

  /** Ends the block: extends the hash of events, and reports the vats that changed. */
  BlockOutput close(KernelState state, boolean idle) {
    if (events.size() > 0) {
      state.events.set(
          Objects.requireNonNullElse(state.events.get(), Hash.ZERO)
              .chain(events.toBytes().array()));
    }
    changedAccounts.forEach(
        name -> report(new Report.AccountChanged(name, state.accounts.require(name))));
    for (VatId id : changedVats) {
      VatState vat = state.vat(id);
      if (vat.isAlive()) {
        report(describe(vat));
        if (vat.callCount.get() > 0) {
          report(new Report.CallsWaiting(id, vat.callCount.get()));
        }
      }
    }
    long inbound = state.inbound.size() + state.priorityInbound.size();
    return new BlockOutput(
        reports,
        state.params.require(),
        inbound,
        state.backlog.get(),
        idle,
        deliveries,
        computrons);
  }

  private static Report describe(VatState vat) {
    VatInfo info = vat.info.require();
    return new Report.VatChanged(
        vat.id,
        info.name(),
        info.program().workerVersion(),
        info.incarnation(),
        vat.collectedStep.get(),
        Objects.requireNonNullElse(vat.hash.get(), Hash.ZERO),
        vat.computrons.get(),
        vat.inputCount(),
        vat.output.size());
  }
}
