package org.vatchain.remote.link;

import java.io.IOException;
import java.io.OutputStream;

/** Takes the same bytes more than once, each time from the start, and passes each on only once. */
public final class ResumingStream extends OutputStream {
  private final OutputStream out;
  private long passed;
  private long position;

  public ResumingStream(OutputStream out) {
    this.out = out;
  }

  /** The next byte written is the first again. */
  public void rewind() {
    position = 0;
  }

  @Override
  public void write(int next) throws IOException {
    write(new byte[] {(byte) next}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    int known = (int) Math.min(length, passed - position);
    out.write(bytes, offset + known, length - known);
    position += length;
    passed = Math.max(passed, position);
  }
}
