package org.vatchain.worker;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * What all the vats of one process may hold. Nothing here changes a hash.
 *
 * @param stepBytesMax of Java's heap, for steps that are running or not yet committed
 * @param engineBytesMax outside it, for the engines that are online
 */
public record MemoryLimits(long stepBytesMax, long engineBytesMax, Copies copies) {
  /** The copies of vats that stay loaded between reads, on top of the engines that are online. */
  public record Copies(int countMax, long bytesMax) {
    public static final Copies DEFAULT = new Copies(16, 256 << 20);
  }

  /** The rest is for the one step that may overdraw, commits, base builds and the host. */
  private static final int HEAP_SHARE_DIVISOR = 4;

  private static final long ENGINE_BYTES_MIN = 128 << 20;

  /** A quarter of the heap, and half of what the heap leaves of the machine or container. */
  public static MemoryLimits ofThisMachine() {
    long heap = Runtime.getRuntime().maxMemory();
    long machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    return new MemoryLimits(
        heap / HEAP_SHARE_DIVISOR,
        Math.max(ENGINE_BYTES_MIN, (machine - heap) / 2),
        Copies.DEFAULT);
  }
}
