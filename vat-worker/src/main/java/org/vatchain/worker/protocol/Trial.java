package org.vatchain.worker.protocol;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Hash;

/**
 * Messages to deliver, in order, to a copy of a vat. Nothing of them is kept.
 *
 * @param step a committed step, back to the last retired one, after which the copy is made
 * @param hash the vat's hash after that step
 */
public record Trial(VatId vat, long step, Hash hash, List<VatInput> inputs) {
  /** After this long a trial begins no more deliveries, and has fewer outputs than inputs. */
  public static final Duration PATIENCE = Duration.ofSeconds(10);

  /**
   * What came of one message.
   *
   * @param answer the resolution of its result, if the delivery gave one that counts
   * @param computrons a limit under which it goes the same way, unless it passed the one it had
   * @param errors the first that it threw, with their places
   */
  public record Output(
      Outcome outcome, @Nullable Resolution answer, long computrons, List<String> errors) {
    /** About how much memory it holds. */
    public long characters() {
      return (answer == null ? 0L : answer.data().body().length())
          + errors.stream().mapToLong(String::length).sum();
    }
  }
}
