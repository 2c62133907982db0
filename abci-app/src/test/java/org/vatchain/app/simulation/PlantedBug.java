package org.vatchain.app.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A mistake that the simulator must catch, as an edit to one source file. */
enum PlantedBug {
  SKIPPED_DATABASE_SYNC("cdp", "cdp/disk/Disk", "SynchronousMode.FULL", "SynchronousMode.NORMAL"),
  SKIPPED_CHECKPOINT_SYNC("cdp", "cdp/store/CheckpointFiles", "disk.sync(scratch);", ""),
  KERNEL_COMMITTED_BEFORE_ITS_VATS(
      "swingset-kernel",
      "kernel/Kernel",
      "commitVats(step);",
      "long from = store.committedStep(); cdp.commit(step, hash); commitVats(step, from);",
      "private void commitVats(long step) {",
      "private void commitVats(long step) { commitVats(step, store.committedStep()); } private void commitVats(long step, long from) {",
      "subMap(store.committedStep(),",
      "subMap(from,"),
  HASH_INCLUDES_WORK_DONE_AHEAD(
      "cdp",
      "cdp/runtime/LocalCdp",
      "output = takeOutput(step);",
      "output = new Collected<>(takeOutput(step).output(), store.head().hash(), store.head().sizes(), Span.NONE);",
      "checkState(held.equals(hash),",
      "checkState(true,"),
  CHARGE_DEPENDS_ON_EVICTION(
      "swingset-kernel",
      "kernel/rules/Windows",
      "long routed = vat.routedStep.get();",
      "long routed = vat.routedStep.get(); core.ledger().charge(1);"),
  ROLLBACK_KEEPS_LATER_WRITES(
      "cdp", "cdp/store/HashedStore", "saved(step).formerValues().forEach(table::write);", "");

  private final String file;
  private final ImmutableList<String> edits;

  /** The edits are pairs of a text and its replacement. */
  PlantedBug(String module, String className, String... edits) {
    file = "../" + module + "/src/main/java/org/vatchain/" + className + ".java";
    this.edits = ImmutableList.copyOf(edits);
  }

  /** Writes the edited source into a directory. */
  Path plantIn(Path directory) throws IOException {
    String source = Files.readString(Path.of(file));
    for (List<String> edit : Lists.partition(edits, 2)) {
      assertThat(source).as("the source for %s", this).containsOnlyOnce(edit.get(0));
      source = source.replace(edit.get(0), edit.get(1));
    }
    return Files.writeString(directory.resolve(Path.of(file).getFileName()), source);
  }
}
