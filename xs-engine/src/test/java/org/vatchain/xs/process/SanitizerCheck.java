package org.vatchain.xs.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.vatchain.worker.protocol.Program;

/**
 * Runs what {@link PortabilityCheck} does on an engine built with AddressSanitizer and UBSan, which
 * end it at their first finding. It needs clang, so it runs only when named.
 */
class SanitizerCheck {
  /** The sanitizers read files. They would also object to comparing past a first difference. */
  private static final ImmutableList<String> LAUNCHER =
      ImmutableList.of("env", "VATD_ENGINE_SANDBOX=off", "ASAN_OPTIONS=strict_memcmp=0");

  @Test
  void theyFindNothingAndChangeNothing() throws Exception {
    Path directory = Path.of("target/sanitized").toAbsolutePath();
    String flags = Files.readString(Path.of("src/test/engine/sanitizers.flags")).strip();
    PortabilityCheck.build(
        directory,
        Map.of(
            "CC",
            "clang",
            "CFLAGS",
            flags,
            "VERSIONS",
            "2",
            "EMULATOR",
            String.join(" ", LAUNCHER)));
    XsEngine sanitized = XsEngine.SECOND.builtIn(directory.resolve(Program.XSNAP_2));

    assertThat(PortabilityCheck.observe(sanitized.launchedBy(LAUNCHER)))
        .containsAllEntriesOf(PortabilityCheck.observe(XsEngine.SECOND));
  }
}
