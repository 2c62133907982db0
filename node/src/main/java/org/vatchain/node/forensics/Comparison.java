package org.vatchain.node.forensics;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where two nodes first disagree. {@code a} is always the first node, and {@code b} the second.
 *
 * @param height the first block that differs, or the last that was compared if none does
 * @param parts the vats and the kernel that differ, the likeliest cause first
 * @param next how to learn the rest, and what to do
 */
public record Comparison(
    boolean agree,
    long height,
    String summary,
    List<String> stores,
    List<Part> parts,
    List<Pair> hostKeys,
    List<String> next) {

  /** Something of which each node has its own version. */
  public record Pair(String what, String a, String b) {}

  /**
   * A vat, or the kernel.
   *
   * @param id {@code v1} and so on, or {@code kernel}
   * @param firstStep the first that it took in the block
   * @param lastStep the last that it took in the block, on both nodes
   * @param step the first that differs, if the sources can tell
   * @param unknown why they cannot tell more
   */
  public record Part(
      String id,
      String name,
      long firstStep,
      long lastStep,
      @Nullable Step step,
      @Nullable String unknown) {
    /** Where the difference lies, if no one step is known. */
    public String describeSteps() {
      if (firstStep > lastStep) {
        return "after step " + lastStep;
      }
      return firstStep == lastStep
          ? "step " + firstStep
          : "one of steps " + firstStep + " to " + lastStep;
    }

    /** Whether it was given the same, and so did not merely pass on another's difference. */
    boolean isCause() {
      return step != null && step.sameInput;
    }
  }

  /**
   * A step that went differently.
   *
   * @param surelyFirst false if too little is kept of the block's earlier steps to compare them
   * @param records its input, output, transcript and heap snapshot, where they differ
   * @param keys what it wrote differently
   * @param keysBefore values that differed before it under equal hashes, which only damage explains
   */
  public record Step(
      long number,
      String delivery,
      boolean sameInput,
      boolean surelyFirst,
      List<Pair> records,
      List<Pair> keys,
      List<Pair> keysBefore) {}
}
