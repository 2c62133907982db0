package org.vatchain.cli;

import com.google.common.base.Strings;
import com.google.common.net.HostAndPort;
import java.time.Duration;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.app.config.AppConfig;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;
import org.vatchain.client.keys.HdPath;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.node.cometbft.CometKey;
import picocli.CommandLine;

/** How arguments become values, so that a malformed one is refused before a command begins. */
final class Converters {
  private static final Pattern DURATION =
      Pattern.compile("([0-9]{1,9}(?:\\.[0-9]{1,3})?)(ms|s|m|h|d)?");

  private Converters() {}

  static void register(CommandLine vatd) {
    add(vatd, Coins.class, Coins::parse);
    add(vatd, CometKey.class, CometKey::fromBase64);
    add(vatd, Dec.class, Dec::parse);
    add(vatd, Duration.class, Converters::duration);
    add(vatd, GasPrices.class, GasPrices::parse);
    add(vatd, Hash.class, Text::parseHash);
    add(vatd, HdPath.class, HdPath::new);
    add(vatd, HostAndPort.class, AppConfig::address);
    add(vatd, SdkModule.class, SdkModule::parse);
  }

  private static <T> void add(CommandLine vatd, Class<T> type, Function<String, T> parser) {
    vatd.registerConverter(
        type,
        text -> {
          try {
            return parser.apply(text);
          } catch (BadInput e) {
            throw new CommandLine.TypeConversionException(e.getMessage());
          }
        });
  }

  private static Duration duration(String text) {
    Matcher written = DURATION.matcher(text);
    if (!written.matches()) {
      throw new BadInput("a time is written like 500ms, 2s, 1m, 1h or 7d, not " + Text.quote(text));
    }
    long unitMillis =
        switch (Strings.nullToEmpty(written.group(2))) {
          case "ms" -> 1;
          case "m" -> 60_000;
          case "h" -> 3_600_000;
          case "d" -> 86_400_000;
          default -> 1000;
        };
    long millis = Math.round(Double.parseDouble(written.group(1)) * (double) unitMillis);
    if (millis == 0) {
      throw new BadInput("a time is at least 1ms");
    }
    return Duration.ofMillis(millis);
  }
}
