package org.vatchain.cdp;

import java.util.List;

/**
 * A communicating deterministic process: a state that advances in numbered steps, each of which
 * turns one input into one output. Steps count from 1; step 0 is the empty state.
 *
 * <p>The process and its caller commit separately, and either may crash at any moment. The caller
 * therefore keeps each input until it has committed the step, and after a restart submits again
 * from wherever its own state says. A step that the process remembers is not executed twice.
 *
 * <p>A breach of these rules by the caller is an {@link IllegalStateException}.
 *
 * @param <I> the input of a step
 * @param <O> the output of a step
 */
public interface Cdp<I, O> extends AutoCloseable {
  /** A step's output, with the hash and the size of the whole state after it, and when it ran. */
  record Collected<O>(O output, Hash hash, List<TrackSize> sizes, Span span) {}

  /**
   * Queues a step, which may run at any time from now on. Does not wait.
   *
   * <p>The first step submitted to a runtime is any from the first unretired one to the next new
   * one; later ones follow without gaps. A replayed input must equal the original.
   */
  void submitInput(long step, I input);

  /**
   * Waits until the step has run. The first step collected from a runtime is any unretired one that
   * has an input; later ones follow without gaps.
   */
  Collected<O> collectOutput(long step);

  /** Makes a collected step, which must have this hash, and all before it survive a power loss. */
  void commit(long step, Hash hash);

  /**
   * Promises never to submit or collect these committed steps again, nor to revert to one before
   * {@code upToStep}. Does not wait; the space is freed by a later commit.
   */
  void retire(long upToStep);

  /**
   * Durably forgets every step after {@code backToStep}, which becomes the last one submitted,
   * collected and committed. The last retired step is a legal target.
   */
  void revert(long backToStep);

  /** Ends this runtime. What was not committed may be lost, exactly as in a crash. */
  @Override
  void close();
}
