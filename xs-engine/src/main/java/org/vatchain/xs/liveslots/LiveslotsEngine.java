package org.vatchain.xs.liveslots;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.engine.Engine;
import org.vatchain.worker.engine.Heap;
import org.vatchain.worker.engine.Syscalls;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.VatResolution;
import org.vatchain.worker.engine.Vref;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.xs.process.EngineListener;
import org.vatchain.xs.process.XsFault;
import org.vatchain.xs.process.XsProcess;

/** One JavaScript vat: its process when online, and otherwise its heap snapshot and transcript. */
final class LiveslotsEngine implements Engine {
  private final XsnapVersion version;
  private final VatId vat;
  private final Heap heap;
  private final Supplier<Bytes> bundle;
  private volatile @Nullable XsProcess process;

  /** Whether the parked copy is the heap as it is now, and need not be written again. */
  private boolean parked;

  /** Whether the current step has given the process a command. */
  private boolean stepHasRun;

  /** Being ready for an undo slows a vat and doubles its heap, so it waits for the first. */
  private boolean expectsUndo;

  LiveslotsEngine(
      XsnapVersion version, VatId vat, Heap heap, Supplier<Bytes> bundle, boolean expectsUndo) {
    this.expectsUndo = expectsUndo;
    this.version = version;
    this.vat = vat;
    this.heap = heap;
    this.bundle = bundle;
  }

  @Override
  public void start(VatData parameters, Syscalls syscalls) {
    Bytes setBundle = Commands.setBundle(vat, bundle.get());
    process = version.xs().start();

    // Not recorded: a step that starts a vat always ends with a snapshot.
    Conversation unanswered = live(EngineListener.answering(unused -> Bytes.EMPTY), syscalls);
    syscalls.charge(converse(setBundle, syscalls, unanswered).computrons());
    run(Commands.startVat(parameters), syscalls);
  }

  @Override
  public void deliver(Vref target, VatData methargs, @Nullable Vref result, Syscalls syscalls) {
    run(Commands.message(target, methargs, result), syscalls);
  }

  @Override
  public void notify(List<VatResolution> resolutions, Syscalls syscalls) {
    run(Commands.notify(resolutions), syscalls);
  }

  @Override
  public void dropExports(List<Vref> exports, Syscalls syscalls) {
    run(Commands.release("dropExports", exports), syscalls);
  }

  @Override
  public void retireExports(List<Vref> exports, Syscalls syscalls) {
    run(Commands.release("retireExports", exports), syscalls);
  }

  @Override
  public void retireImports(List<Vref> imports, Syscalls syscalls) {
    run(Commands.release("retireImports", imports), syscalls);
  }

  @Override
  public boolean hasHeap() {
    return true;
  }

  @Override
  public void reap(Syscalls syscalls) {
    run(Commands.BRING_OUT_YOUR_DEAD, syscalls);
  }

  @Override
  public void snapshot() {
    heap.writeSnapshot(online()::snapshot);
  }

  @Override
  public void beginStep() {
    stepHasRun = false;
  }

  @Override
  public OptionalLong undoStep() {
    if (version.reloadsAfterFault()) {
      return OptionalLong.empty();
    }
    if (!stepHasRun) {
      return OptionalLong.of(0);
    }
    XsProcess running = online();
    XsProcess.Undo undo = running.undoStep();
    expectsUndo = true;
    if (!undo.isInPlace()) {
      running.close();
      process = null;
    }
    return undo.computrons();
  }

  @Override
  public void park() {
    XsProcess running = process;
    if (running != null && !parked && heap.extent().journalBytes() > 0) {
      ParkedHeap.of(heap).ifPresent(place -> place.save(running));
    }
  }

  @Override
  public void load() {
    online();
  }

  @Override
  public void catchUp(Iterator<Bytes> transcript) {
    new TranscriptReplay(vat, online()).run(transcript);
  }

  @Override
  public boolean isLoaded() {
    return process != null;
  }

  @Override
  public long residentBytes() {
    XsProcess running = process;
    return running == null ? 0 : running.residentBytes();
  }

  @Override
  public void unload() {
    XsProcess running = process;
    if (running != null) {
      // It stays in place, so that a step which this aborts fails and does not load it again.
      running.close();
    }
  }

  private void run(Bytes command, Syscalls syscalls) {
    Conversation conversation = live(new SyscallServer(syscalls), syscalls);
    TranscriptEntry entry = converse(command, syscalls, conversation);
    parked = false;
    syscalls.charge(entry.computrons());
    String failure = SyscallServer.failure(conversation.reply());
    if (failure != null) {
      throw new VatFault(failure);
    }
    heap.record(TranscriptEntry.CODEC.encode(entry));
  }

  /** A command that passes its limit is charged only that. */
  private static Conversation live(EngineListener server, Syscalls syscalls) {
    return new Conversation(
        server, used -> syscalls.foresee(Math.min(used, syscalls.computronsMax())));
  }

  private TranscriptEntry converse(Bytes command, Syscalls syscalls, Conversation conversation) {
    long computronsMax = syscalls.computronsMax();
    XsProcess running = online();
    if (!stepHasRun && !version.reloadsAfterFault()) {
      running.beginStep(expectsUndo);
    }
    stepHasRun = true;
    try {
      return conversation.hold(running, command, computronsMax);
    } catch (XsFault | VatFault fault) {
      String reason = requireNonNull(fault.getMessage());
      if (fault instanceof XsFault limit) {
        Places.log(syscalls, reason, limit.places());
      }
      syscalls.charge(
          version.reloadsAfterFault()
              ? computronsMax
              : Math.min(running.computronsUsed(), computronsMax));
      throw new VatFault(reason);
    }
  }

  @CanIgnoreReturnValue
  private XsProcess online() {
    XsProcess running = process;
    if (running == null) {
      Optional<XsProcess> copy = ParkedHeap.of(heap).flatMap(place -> place.restore(version.xs()));
      parked = copy.isPresent();
      running = copy.orElseGet(this::restoreAndReplay);
      process = running;
    }
    return running;
  }

  private XsProcess restoreAndReplay() {
    XsProcess running;
    try (InputStream snapshot = heap.readSnapshot()) {
      running = version.xs().restore(snapshot);
    } catch (IOException e) {
      throw new LocalFault("cannot read the heap snapshot of " + vat, e);
    }
    // Set already, so that the replay can be aborted.
    process = running;
    new TranscriptReplay(vat, running).run(heap.transcript());
    return running;
  }
}
