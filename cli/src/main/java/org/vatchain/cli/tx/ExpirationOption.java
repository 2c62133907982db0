package org.vatchain.cli.tx;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import picocli.CommandLine.Option;

/** When a grant ends. */
final class ExpirationOption {
  @Option(
      names = "--expiration",
      paramLabel = "TIME",
      description = "When it ends: 2030-01-31T12:00:00Z, or seconds since 1970 (default: never).")
  private @Nullable String given;

  Optional<Timestamp> time() {
    return Optional.ofNullable(given).map(ExpirationOption::parse);
  }

  private static Timestamp parse(String text) {
    try {
      return text.matches("[0-9]{1,11}")
          ? Timestamps.fromSeconds(Long.parseLong(text))
          : Timestamps.parse(text);
    } catch (java.text.ParseException e) {
      throw new BadInput(
          "--expiration is like 2030-01-31T12:00:00Z, or in seconds, not " + Text.quote(text), e);
    }
  }
}
