package org.vatchain.cdp.runtime;

import org.vatchain.cdp.codec.Codec;

/**
 * The deterministic transition function of a CDP. Its state is in a {@link
 * org.vatchain.cdp.store.HashedStore}; whatever else it keeps is a cache of that.
 *
 * @param <I> the input of a step
 * @param <O> the output of a step
 */
public interface Machine<I, O> {
  Codec<I> inputCodec();

  Codec<O> outputCodec();

  /** Runs one step. Calls never overlap. An exception is a local fault, and ends the runtime. */
  O step(long step, I input);

  /**
   * The work that a step took, in computrons. It is never less than its {@link StepProgress} said.
   */
  long cost(O output);

  /** Drops every cache, because the store has gone back or is closing. No step is running. */
  void reset();

  /** The runtime is closing, so a running step should fail soon. Called from another thread. */
  void abort();
}
