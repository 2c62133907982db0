package org.vatchain.xs.process;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.vatchain.cdp.disk.Directories;

@Timeout(60)
class UserCacheTest {
  @Test
  void anEngineStartsWhileSomethingElseIsBeingInstalled() {
    XsEngine.SECOND.start().close();
    String name = "test-" + UUID.randomUUID();
    try {
      UserCache.directory(
          name,
          empty ->
              assertThat(CompletableFuture.runAsync(() -> XsEngine.SECOND.start().close()))
                  .succeedsWithin(Duration.ofSeconds(30)));
    } finally {
      for (String suffix : List.of("", ".partial", ".lock")) {
        Directories.delete(UserCache.root().resolve(name + suffix));
      }
    }
  }
}
