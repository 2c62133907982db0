package org.vatchain.kernel.api;

import java.util.List;

/**
 * The output of one kernel step.
 *
 * @param params those for the next block
 * @param inboundLength actions that wait to be admitted
 * @param backlog inputs that are queued for vats
 * @param idle whether a further block with no actions, at the same time, would do nothing
 * @param deliveries the messages and notifications collected in this block
 * @param computrons what this block's work was charged
 */
public record BlockOutput(
    List<Report> reports,
    KernelParams params,
    long inboundLength,
    long backlog,
    boolean idle,
    long deliveries,
    long computrons) {
  /** What each round reported, and last of all what the block's end did. */
  public List<List<Report>> parts() {
    return Block.split(reports, Report.RoundEnded.class);
  }
}
