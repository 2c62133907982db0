package org.vatchain.xs.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.vatchain.xs.process.XsProcessTest.heapOf;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayInputStream;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.vatchain.worker.engine.VatFault;

/** A step that is undone leaves the heap that a node which never ran it would have. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UndoTest {
  private static final int DELIVERIES = 300;

  /** Each changes the heap, and then stops in another part of the engine, or runs to its end. */
  private static final ImmutableList<String> SPOILERS =
      ImmutableList.of(
          "for (;;) globalThis['k' + globalThis.n++] = Symbol();",
          "const down = () => { try { down(); } finally {} }; down();",
          "for (const all = []; ; ) all.push(new ArrayBuffer(3 << 20));",
          "for (;;) (0, eval)('(' + '1+'.repeat(3000) + '1)');",
          "/(a*)*b/.test('a'.repeat(99));",
          "for (;;) JSON.stringify(Array(1000).fill({ a: 1.5 }), null, 1);",
          "gc(); globalThis.kept = new Map([[{}, 'x'.repeat(1e5)]]);",
          "issueCommand(new TextEncoder().encode('[\"refuse\"]').buffer); for (;;);",
          "issueCommand(new TextEncoder().encode('[\"syscall\",[\"callNow\"]]').buffer);");

  private static final EngineListener REFUSER =
      new EngineListener() {
        @Override
        public void tell(byte[] message) {
          throw new VatFault("refused");
        }

        @Override
        public byte[] ask(byte[] message) {
          throw new VatFault("refused");
        }
      };

  private final XsEngine engine = XsEngine.SECOND;

  @Test
  void undoneStepsLeaveNoTrace() throws XsFault {
    assertThat(churnWithUndos(engine))
        .isEqualTo(DeterminismTest.churn(engine, DELIVERIES, process -> process));
  }

  @Test
  void thePriceIsTheSameWhereTheVatHasJustBeenLoaded() throws XsFault {
    ToyKernel kernel = new ToyKernel();
    try (XsProcess original = kernel.startVat(engine)) {
      for (int i = 0; i < 50; i++) {
        original.beginStep(true);
        kernel.evaluate(original, "Array(" + 100 * i + ").fill().map(String).length");
      }
      try (XsProcess loaded = engine.restore(new ByteArrayInputStream(heapOf(original)))) {
        assertThat(spoil(loaded, SPOILERS.get(0))).isEqualTo(spoil(original, SPOILERS.get(0)));
      }
    }
  }

  @Test
  void thePriceIsTheSameWithNoCopy() {
    try (XsProcess ready = engine.start();
        XsProcess unready = engine.start()) {
      OptionalLong price = spoil(ready, "for (;;);").computrons();
      unready.beginStep(false);

      assertThat(price).isPresent();
      assertThat(unready.undoStep()).isEqualTo(new XsProcess.Undo(price, false));
    }
  }

  @Test
  void anUndoGivesBackWhatItsStepTook() {
    try (XsProcess process = engine.start()) {
      String parsesForEver = "for (;;) (0, eval)('[' + '1,'.repeat(1e5) + ']');";
      for (int i = 0; i < 20; i++) {
        spoil(process, i % 2 == 0 ? parsesForEver : SPOILERS.get(2));
      }
      heapOf(process);
      assertThat(process.residentBytes()).isLessThan(150 << 20);
    }
  }

  @Test
  void aLargeHeapIsLeftToTheNodeToLoadAgain() throws XsFault {
    try (XsProcess process = engine.start()) {
      process.beginStep(true);
      process.evaluate("globalThis.all = new ArrayBuffer(300 << 20); 0", Long.MAX_VALUE, REFUSER);

      assertThat(spoil(process, "for (;;);"))
          .isEqualTo(new XsProcess.Undo(OptionalLong.empty(), false));
    }
  }

  static List<String> churnWithUndos(XsEngine engine) throws XsFault {
    Random random = new Random(1);
    Iterator<String> spoilers = Iterators.cycle(SPOILERS);
    return DeterminismTest.churn(
        engine,
        DELIVERIES,
        process -> {
          while (random.nextInt(12) == 0) {
            assertThat(spoil(process, spoilers.next()).isInPlace()).isTrue();
          }
          process.beginStep(true);
          return process;
        });
  }

  @CanIgnoreReturnValue
  private static XsProcess.Undo spoil(XsProcess process, String script) {
    process.beginStep(true);
    Throwable unused =
        catchThrowable(() -> process.evaluate("globalThis.n = 0; " + script, 20_000_000, REFUSER));
    return process.undoStep();
  }
}
