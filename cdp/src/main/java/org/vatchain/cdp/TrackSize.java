package org.vatchain.cdp;

/** The bytes of one part of a CDP's state. They are the same on every replica. */
public record TrackSize(long checkpoint, long journal) {
  public long total() {
    return checkpoint + journal;
  }
}
