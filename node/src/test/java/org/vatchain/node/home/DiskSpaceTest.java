package org.vatchain.node.home;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.vatchain.cdp.LocalFault;

class DiskSpaceTest {
  private static final long MIB = 1 << 20;

  @Test
  void spaceIsLowLongBeforeTheNodeStops() throws Exception {
    AtomicLong free = new AtomicLong(1000 * MIB);
    DiskSpace space = new DiskSpace(free::get, 100 * MIB);
    assertThat(space.read().low()).isFalse();

    free.set(100 * MIB);
    assertThat(space.read().low()).isTrue();
    space.check();

    CompletableFuture<Throwable> stopped = new CompletableFuture<>();
    try (AutoCloseable ignored = space.watch(stopped::complete)) {
      free.set(99 * MIB);
      assertThat(stopped.get(1, TimeUnit.MINUTES))
          .isInstanceOf(LocalFault.class)
          .hasMessageContaining("99 MiB free, and min-free-disk-mib is 100");
    }
  }
}
