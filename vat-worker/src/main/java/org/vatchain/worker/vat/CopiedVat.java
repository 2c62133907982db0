package org.vatchain.worker.vat;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.store.StoreCopy;
import org.vatchain.cdp.store.Track;
import org.vatchain.worker.engine.Engine;
import org.vatchain.worker.engine.Tariff;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.Trial;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/**
 * A vat on an engine of its own, which follows the vat's transcript and takes back all else that it
 * does. One thread at a time may use it, but any may unload it.
 */
public final class CopiedVat {
  /** Once its writes and answers hold this much, a trial begins no more deliveries. */
  private static final long HELD_BYTES_MAX = 32 << 20;

  private static final int ERRORS_MAX = 10;

  private final VatId id;
  private final VatContext context;
  private final CopiedHeap heap = new CopiedHeap(this::store);

  /** An engine, and the heap that it has between trials. */
  private record Loaded(Engine engine, Program program, Track extent) {
    boolean isBehind(Track later) {
      return Objects.equals(extent.checkpoint(), later.checkpoint())
          && extent.start().equals(later.start())
          && extent.end().entries() < later.end().entries();
    }
  }

  private volatile @Nullable Loaded loaded;

  /** Present only during a trial. */
  private @Nullable StoreCopy store;

  public CopiedVat(VatId id, VatContext context) {
    this.id = id;
    this.context = context;
  }

  /**
   * Runs the first delivery, and each of the others while there is time. After an exception the
   * copy must be unloaded.
   */
  public List<Trial.Output> run(Trial trial, StoreCopy state, BooleanSupplier hasTime) {
    store = state;
    try {
      return runAndUndo(trial, hasTime);
    } finally {
      store = null;
    }
  }

  /** The memory of its engine, which is none if it has no engine worth keeping. */
  public OptionalLong residentBytes() {
    Loaded current = loaded;
    return current != null && current.engine.isLoaded()
        ? OptionalLong.of(current.engine.residentBytes())
        : OptionalLong.empty();
  }

  /** From another thread, this also aborts a running delivery. */
  public void unload() {
    Loaded current = loaded;
    if (current != null) {
      current.engine.unload();
    }
  }

  private List<Trial.Output> runAndUndo(Trial trial, BooleanSupplier hasTime) {
    List<Trial.Output> outputs = new ArrayList<>();
    List<VatInput> counted = new ArrayList<>();
    // An undo takes back the whole trial, so the deliveries that counted are then run again.
    int standing = 0;
    long answerBytes = 0;
    do {
      long step = trial.step() + standing + 1;
      if (standing < counted.size()) {
        deliver(step, counted.get(standing++));
        continue;
      }
      VatInput input = trial.inputs().get(outputs.size());
      Trial.Output output = deliver(step, input);
      outputs.add(output);
      answerBytes += output.characters();
      if (output.outcome() instanceof Outcome.Ended) {
        Trial.Output unrun = new Trial.Output(output.outcome(), null, 0, List.of());
        outputs.addAll(Collections.nCopies(trial.inputs().size() - outputs.size(), unrun));
      } else if (output.outcome().counts()) {
        counted.add(input);
        standing++;
      } else if (outputs.size() < trial.inputs().size()) {
        undo();
        standing = 0;
      }
    } while (outputs.size() < trial.inputs().size()
        && answerBytes + store().writtenBytes() < HELD_BYTES_MAX
        && hasTime.getAsBoolean());
    undo();
    return outputs;
  }

  @CanIgnoreReturnValue
  private Trial.Output deliver(long step, VatInput input) {
    Program program =
        Incarnation.CODEC.decode(requireNonNull(store().get(VatKeys.INCARNATION))).program();
    Tariff tariff = context.version(program.workerVersion()).tariff();
    Crank crank = new Crank(store(), context.bundles(), tariff, id, step, input);
    Dispatcher dispatcher = new Dispatcher(engine(program), crank);
    Message message = requireNonNull(input.delivery().message());
    try {
      if (input.delivery() instanceof Delivery.Pay) {
        dispatcher.pay(message);
      } else {
        dispatcher.deliver(message);
      }
      return describe(message, crank.output());
    } catch (VatFault fault) {
      return describe(
          message, crank.outputWhenUndone(new Outcome.Undone(VatMachine.reasonOf(fault))));
    }
  }

  private Engine engine(Program program) {
    Loaded former = loaded;
    Track extent = heap.extent();
    if (former != null && former.program.equals(program) && former.extent.equals(extent)) {
      return former.engine;
    }
    Engine engine;
    if (former != null && former.program.equals(program) && former.isBehind(extent)) {
      engine = former.engine;
      engine.catchUp(heap.transcriptAfter(former.extent.end()));
    } else {
      unload();
      engine =
          context
              .version(program.workerVersion())
              .engineOfCopy(id, program, heap, context.bundles());
    }
    loaded = new Loaded(engine, program, extent);
    // Every undo comes back here, so no later trial need mark the point again.
    engine.beginStep();
    return engine;
  }

  private void undo() {
    store().undoWrites();
    Loaded current = loaded;
    if (current != null && (current.engine.undoStep().isEmpty() || !current.engine.isLoaded())) {
      unload();
      loaded = null;
    }
  }

  private StoreCopy store() {
    return requireNonNull(store);
  }

  private static Trial.Output describe(Message message, VatOutput output) {
    Resolution answer =
        output.effects().stream()
            .flatMap(effect -> effect.resolutionOf(message.result()).stream())
            .findFirst()
            .orElse(null);
    List<String> errors =
        output.console().stream()
            .filter(line -> line.level().equals(VatOutput.ConsoleLine.THROWN))
            .limit(ERRORS_MAX)
            .map(VatOutput.ConsoleLine::text)
            .toList();
    return new Trial.Output(output.outcome(), answer, output.computrons(), errors);
  }
}
