package org.vatchain.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.vatchain.client.grpc.Poll;

class ActivityTest {
  @Test
  void aSilentCommandSaysWhatItIsDoing() {
    PrintStream real = System.err;
    ByteArrayOutputStream stderr = new ByteArrayOutputStream();
    System.setErr(new PrintStream(stderr, true, UTF_8));
    try {
      Activity.begin();
      Activity.now("waiting for a block");
      assertThat(Poll.within(Duration.ofMinutes(1), () -> stderr.size() > 0)).isTrue();
    } finally {
      Activity.end();
      System.setErr(real);
    }

    assertThat(stderr.toString(UTF_8))
        .matches(".* still waiting for a block \\(([2-9]|\\d\\d) s\\)\n");
  }
}
