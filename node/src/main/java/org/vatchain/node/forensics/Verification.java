package org.vatchain.node.forensics;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Hash;
import org.vatchain.node.home.Finding;

/**
 * What a rehash of a home found.
 *
 * @param vats how many were rehashed
 * @param bytes the uncompressed size of the kernel's and the vats' checkpoints and journals
 * @param elsewhere the vats that remote workers keep, which were not rehashed
 */
public record Verification(
    long height,
    @Nullable Hash appHash,
    int vats,
    long bytes,
    int snapshots,
    List<String> elsewhere,
    List<Finding> faults) {
  /** Of a home that has nothing to rehash. */
  public static final Verification NOTHING =
      new Verification(0, null, 0, 0, 0, List.of(), List.of());
}
