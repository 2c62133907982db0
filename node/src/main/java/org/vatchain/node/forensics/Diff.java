package org.vatchain.node.forensics;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.node.forensics.Comparison.Pair;
import org.vatchain.node.forensics.Comparison.Part;
import org.vatchain.node.forensics.Comparison.Step;
import org.vatchain.node.forensics.Replica.Hashes;

/** Finds the first block after which two nodes disagree, and words what is found in it. */
public final class Diff {
  private final Replica a;
  private final Replica b;

  private Diff(Replica a, Replica b) {
    this.a = a;
    this.b = b;
  }

  public static Comparison between(Replica a, Replica b) {
    if (!a.chainId().equals(b.chainId())) {
      throw new BadInput(
          "%s is on the chain %s, and %s on %s"
              .formatted(a.name(), Text.quote(a.chainId()), b.name(), Text.quote(b.chainId())));
    }
    return new Diff(a, b).compare();
  }

  private Comparison compare() {
    long oldest = Math.max(a.oldest(), b.oldest());
    long latest = Math.min(a.latest(), b.latest());
    if (oldest > latest) {
      return withNoCommonHeight(a.latest() == latest ? a : b);
    } else if (agreeAt(latest)) {
      String summary = "The nodes agree up to block " + latest + ", the last that both have.";
      return new Comparison(true, latest, summary, List.of(), List.of(), List.of(), List.of());
    }
    long height = firstDifferent(oldest, latest);
    Hashes onA = a.hashes(height);
    Hashes onB = b.hashes(height);
    List<String> stores =
        new TreeSet<>(Sets.union(onA.stores().keySet(), onB.stores().keySet()))
            .stream()
                .filter(store -> !Objects.equals(onA.stores().get(store), onB.stores().get(store)))
                .toList();
    BlockDiff block = new BlockDiff(a, b, height);
    List<Part> parts = block.parts(onA, onB);
    List<Pair> hostKeys = block.hostKeys(stores);
    String when =
        height > oldest || height == 1
            ? "Block " + height + " is the first that differs"
            : "Block " + height + " differs, and is the oldest that both nodes retain";
    String where = parts.isEmpty() ? describe(stores, hostKeys) : describe(parts.get(0));
    return new Comparison(
        false, height, when + ": " + where + ".", stores, parts, hostKeys, advice(height, parts));
  }

  /** Nodes that have parted stay apart, since the kernel's hash covers all that it ever did. */
  private long firstDifferent(long oldest, long latest) {
    long different = latest;
    long agreed = oldest - 1;
    // CometBFT stops a node at its first wrong hash, so the block before is the best first guess.
    for (long probe = latest - 1; probe > agreed; probe = agreed + (different - agreed) / 2) {
      if (agreeAt(probe)) {
        agreed = probe;
      } else {
        different = probe;
      }
    }
    return different;
  }

  private Comparison withNoCommonHeight(Replica stopped) {
    long height = stopped.latest();
    List<Part> parts =
        stopped.oldest() < height ? new BlockDiff(a, b, height).partsSeenFrom(stopped) : List.of();
    if (parts.isEmpty()) {
      throw new BadInput(
          "no height is on both nodes: %s has %s to %s, and %s has %s to %s. %s"
              .formatted(
                  a.name(),
                  a.oldest(),
                  a.latest(),
                  b.name(),
                  b.oldest(),
                  b.latest(),
                  rerun(height)));
    }
    String summary =
        "Block %s, the last on %s, differs: %s."
            .formatted(height, stopped.name(), describe(parts.get(0)));
    return new Comparison(
        false, height, summary, List.of(), parts, List.of(), advice(height, parts));
  }

  private boolean agreeAt(long height) {
    return a.appHash(height).equals(b.appHash(height));
  }

  private List<String> advice(long height, List<Part> parts) {
    List<String> advice = new ArrayList<>();
    Step step = parts.isEmpty() ? null : parts.get(0).step();
    if (!(a instanceof HomeReplica && b instanceof HomeReplica)) {
      advice.add(
          "gRPC tells only of hashes. For the delivery and the key, compare the two homes, or"
              + " copies of their data directories. The nodes may keep running.");
    } else if (!parts.isEmpty() && (step == null || step.keys().isEmpty() || !step.surelyFirst())) {
      advice.add(rerun(height));
    }
    advice.add(
        step != null && !step.keysBefore().isEmpty()
            ? "A value differed before the step, under equal hashes, so one store is damaged."
                + " \"vatd verify\" says which. Restore a snapshot there: a rollback keeps the damage."
            : "Run \"vatd verify\" on the node that is wrong. If it is sound, remove the cause and"
                + " run \"vatd rollback\".");
    return advice;
  }

  private static String rerun(long height) {
    return ("Two nodes that both stopped at this block tell the most. To get a sound one, start a"
            + " spare node from the genesis or an earlier snapshot with --halt-height %s.")
        .formatted(height);
  }

  private static String describe(List<String> stores, List<Pair> hostKeys) {
    return hostKeys.isEmpty()
        ? "the host's stores " + stores
        : "the host's key " + hostKeys.get(0).what();
  }

  private static String describe(Part part) {
    String who =
        part.id().equals(BlockDiff.KERNEL)
            ? "the kernel"
            : "vat " + part.id() + " (" + part.name() + ")";
    Step step = part.step();
    if (step != null) {
      String key = step.keys().isEmpty() ? "" : ", key " + step.keys().get(0).what();
      return who + ", step " + step.number() + key;
    }
    return who + ", " + part.describeSteps();
  }
}
