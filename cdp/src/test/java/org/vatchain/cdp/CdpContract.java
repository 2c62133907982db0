package org.vatchain.cdp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What every CDP must do. Closing a runtime loses all that is uncommitted, so it stands for a
 * crash.
 *
 * @param <I> the input of a step
 * @param <O> the output of a step
 */
public abstract class CdpContract<I, O> {
  private static final int STEPS = 5;
  private static final Map<Class<?>, List<?>> REFERENCES = new HashMap<>();

  /** Where the caller's loop is cut short. */
  enum CrashPoint {
    AFTER_SUBMIT,
    AFTER_COLLECT,
    AFTER_COMMIT,
    AFTER_CALLER_COMMIT,
    AFTER_RETIRE
  }

  @TempDir protected Path home;

  private final List<Cdp<I, O>> runtimes = new ArrayList<>();

  protected abstract Cdp<I, O> open(Path directory);

  /**
   * An input for a step. After step 1, each variant must leave a different state, and outputs must
   * depend on all the steps before.
   */
  protected abstract I input(long step, int variant);

  @AfterEach
  void closeRuntimes() {
    runtimes.forEach(Cdp::close);
  }

  @Test
  void pipelinedStepsGiveTheSameOutputsAsSingleOnes() {
    Cdp<I, O> cdp = start("pipelined");
    LongStream.rangeClosed(1, STEPS).forEach(step -> cdp.submitInput(step, input(step, 0)));

    assertThat(
            LongStream.rangeClosed(1, STEPS)
                .mapToObj(step -> timeless(cdp.collectOutput(step)))
                .toList())
        .isEqualTo(reference());
  }

  @ParameterizedTest
  @EnumSource
  void aCrashAnywhereInTheCallersLoopChangesNothing(CrashPoint point) {
    List<Cdp.Collected<O>> callerState = new ArrayList<>();
    Set<Long> crashedAt = new HashSet<>();
    while (callerState.size() < STEPS) {
      try (Cdp<I, O> cdp = start("crashing")) {
        runUntilCrash(cdp, callerState, (at, step) -> at == point && crashedAt.add(step));
      }
    }

    assertThat(crashedAt).hasSize(STEPS);
    assertThat(callerState).isEqualTo(reference());
  }

  @Test
  void aReplayedStepGivesItsSavedOutputAndDoesNotRunAgain() {
    List<Cdp.Collected<O>> before = runAndCrash("replayed", 3);

    Cdp<I, O> cdp = start("replayed");
    assertThat(run(cdp, 2, 3, 0)).isEqualTo(before.subList(1, 3));
    assertThat(run(cdp, 4, STEPS, 0)).isEqualTo(reference().subList(3, STEPS));
  }

  @Test
  void aCommittedStepCanBeCollectedWithoutItsInput() {
    List<Cdp.Collected<O>> before = runAndCrash("saved", 3);

    assertThat(start("saved").collectOutput(3)).isEqualTo(before.get(2));
  }

  @Test
  void aReplayThatDiffersShowsBothInputs() {
    runAndCrash("differing", 2);
    Cdp<I, O> cdp = start("differing");

    assertThatThrownBy(() -> cdp.submitInput(2, input(2, 1)))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining(input(2, 0).toString())
        .hasMessageContaining(input(2, 1).toString());
  }

  @Test
  void stepsOutOfSequenceAreRefused() {
    try (Cdp<I, O> cdp = start("sequence")) {
      commit(cdp, 2, run(cdp, 1, 2, 0));
      cdp.retire(2);
      commit(cdp, 3, run(cdp, 3, 3, 0));
    }
    Cdp<I, O> cdp = start("sequence");

    assertThatThrownBy(() -> cdp.submitInput(2, input(2, 0))).hasMessageContaining("only 3 to 4");
    assertThatThrownBy(() -> cdp.submitInput(5, input(5, 0))).hasMessageContaining("only 3 to 4");
    assertThatThrownBy(() -> cdp.collectOutput(4)).isInstanceOf(IllegalStateException.class);
    cdp.submitInput(4, input(4, 0));
    assertThatThrownBy(() -> cdp.submitInput(4, input(4, 0))).hasMessageContaining("only 5 to 5");
    assertThatThrownBy(() -> cdp.revert(1)).hasMessageContaining("retired");
    assertThatThrownBy(() -> cdp.retire(4)).hasMessageContaining("uncommitted");
    assertThat(timeless(cdp.collectOutput(4))).isEqualTo(reference().get(3));
  }

  @Test
  void aSecondRuntimeIsRefused() {
    start("shared");

    assertThatThrownBy(() -> start("shared")).hasMessageContaining("is locked");
  }

  @Test
  void commitFailsForAStepThatTheRuntimeDoesNotHold() {
    Hash lost;
    try (Cdp<I, O> cdp = start("lost")) {
      lost = run(cdp, 1, 2, 0).get(1).hash();
    }
    Cdp<I, O> cdp = start("lost");

    assertThatThrownBy(() -> cdp.commit(2, lost)).isInstanceOf(IllegalStateException.class);
    run(cdp, 1, 1, 0);
    run(cdp, 2, 2, 1);
    assertThatThrownBy(() -> cdp.commit(2, lost)).hasMessageContaining(lost.hex());
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void revertMakesItAsIfLaterStepsNeverHappened(boolean committed) {
    try (Cdp<I, O> cdp = start("reverted")) {
      run(cdp, 1, 2, 0);
      List<Cdp.Collected<O>> undone = run(cdp, 3, 4, 1);
      if (committed) {
        commit(cdp, 4, undone);
      }
      cdp.revert(2);
      assertThat(run(cdp, 3, 3, 0)).containsExactly(reference().get(2));
    }

    assertThat(run(start("reverted"), 3, STEPS, 0)).isEqualTo(reference().subList(2, STEPS));
  }

  @Test
  void theLastRetiredStepIsALegalTargetOfRevert() {
    try (Cdp<I, O> cdp = start("retired")) {
      commit(cdp, 2, run(cdp, 1, 2, 0));
      cdp.retire(2);
      commit(cdp, 4, run(cdp, 3, 4, 1));
    }
    Cdp<I, O> cdp = start("retired");
    cdp.revert(2);

    assertThat(run(cdp, 3, STEPS, 0)).isEqualTo(reference().subList(2, STEPS));
  }

  private void runUntilCrash(
      Cdp<I, O> cdp, List<Cdp.Collected<O>> callerState, BiPredicate<CrashPoint, Long> crashes) {
    for (long step = callerState.size() + 1L; step <= STEPS; step++) {
      cdp.retire(step - 1);
      if (crashes.test(CrashPoint.AFTER_RETIRE, step)) {
        return;
      }
      cdp.submitInput(step, input(step, 0));
      if (crashes.test(CrashPoint.AFTER_SUBMIT, step)) {
        return;
      }
      Cdp.Collected<O> collected = cdp.collectOutput(step);
      if (crashes.test(CrashPoint.AFTER_COLLECT, step)) {
        return;
      }
      cdp.commit(step, collected.hash());
      if (crashes.test(CrashPoint.AFTER_COMMIT, step)) {
        return;
      }
      callerState.add(timeless(collected));
      if (crashes.test(CrashPoint.AFTER_CALLER_COMMIT, step)) {
        return;
      }
    }
  }

  private static <O> Cdp.Collected<O> timeless(Cdp.Collected<O> collected) {
    return new Cdp.Collected<>(collected.output(), collected.hash(), collected.sizes(), Span.NONE);
  }

  /** The outputs of an undisturbed run, made once for each implementation. */
  @SuppressWarnings("unchecked") // Each is filed under the class that made it.
  private List<Cdp.Collected<O>> reference() {
    return (List<Cdp.Collected<O>>)
        REFERENCES.computeIfAbsent(getClass(), unused -> runAndCrash("reference", STEPS));
  }

  @CanIgnoreReturnValue
  private List<Cdp.Collected<O>> runAndCrash(String name, int steps) {
    try (Cdp<I, O> cdp = start(name)) {
      List<Cdp.Collected<O>> outputs = run(cdp, 1, steps, 0);
      commit(cdp, steps, outputs);
      return outputs;
    }
  }

  @CanIgnoreReturnValue
  private List<Cdp.Collected<O>> run(Cdp<I, O> cdp, long first, long last, int variant) {
    List<Cdp.Collected<O>> outputs = new ArrayList<>();
    for (long step = first; step <= last; step++) {
      cdp.submitInput(step, input(step, variant));
      outputs.add(timeless(cdp.collectOutput(step)));
    }
    return outputs;
  }

  private void commit(Cdp<I, O> cdp, long step, List<Cdp.Collected<O>> outputs) {
    cdp.commit(step, Iterables.getLast(outputs).hash());
  }

  @CanIgnoreReturnValue
  private Cdp<I, O> start(String name) {
    Cdp<I, O> cdp = open(home.resolve(name));
    runtimes.add(cdp);
    return cdp;
  }
}
