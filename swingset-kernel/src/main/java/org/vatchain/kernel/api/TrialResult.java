package org.vatchain.kernel.api;

import java.util.List;

/**
 * What came of a call on a copy of its vat.
 *
 * @param result as {@link Report.Settled} would have it; empty if there is no answer
 * @param computrons a limit under which its first delivery goes the same way
 * @param errors the first that it threw, with their places
 */
public record TrialResult(Verdict verdict, String result, long computrons, List<String> errors) {
  /** How the call stands after its first delivery. */
  public enum Verdict {
    FULFILLED,
    /** For any cause but the next two. */
    REJECTED,
    NO_SUCH_METHOD,
    OUT_OF_COMPUTRONS,
    UNANSWERED
  }
}
