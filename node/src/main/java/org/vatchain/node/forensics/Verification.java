package org.vatchain.node.forensics;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Hash;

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
    List<Fault> faults) {
  /**
   * Something that is wrong.
   *
   * @param part {@code host}, {@code kernel}, a vat's id, or {@code snapshot}
   */
  public record Fault(String part, String problem) {}

  public boolean isSound() {
    return faults.isEmpty();
  }
}
