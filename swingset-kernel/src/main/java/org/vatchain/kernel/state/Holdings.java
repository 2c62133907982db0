package org.vatchain.kernel.state;

/**
 * What a billed vat takes of every node.
 *
 * @param replayComputrons its work since its last heap snapshot, which a reload would repeat
 */
public record Holdings(long stateBytes, long codeBytes, long replayComputrons) {
  public static final Holdings NONE = new Holdings(0, 0, 0);

  public long bytes() {
    return stateBytes + codeBytes;
  }
}
