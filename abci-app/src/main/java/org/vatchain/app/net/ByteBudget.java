package org.vatchain.app.net;

/**
 * Memory that calls in progress share. Each has a little of its own, so a small one always fits.
 */
public final class ByteBudget {
  private static final int OWN_BYTES = 16 << 10;

  private long bytesLeft;

  public ByteBudget(long bytesMax) {
    bytesLeft = bytesMax;
  }

  /** What one call holds, until it is closed. */
  public final class Share implements AutoCloseable {
    private long heldBytes;
    private boolean closed;

    /** Holds more, if there is room. */
    public boolean grow(long bytes) {
      synchronized (ByteBudget.this) {
        long more = shared(heldBytes + bytes) - shared(heldBytes);
        if (closed || more > bytesLeft) {
          return false;
        }
        bytesLeft -= more;
        heldBytes += bytes;
        return true;
      }
    }

    @Override
    public void close() {
      synchronized (ByteBudget.this) {
        bytesLeft += shared(heldBytes);
        heldBytes = 0;
        closed = true;
      }
    }
  }

  public Share open() {
    return new Share();
  }

  private static long shared(long heldBytes) {
    return Math.max(0, heldBytes - OWN_BYTES);
  }
}
