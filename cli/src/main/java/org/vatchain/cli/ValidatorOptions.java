package org.vatchain.cli;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.node.cometbft.CometKey;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** A validator, as it is given to a genesis or to a running chain. */
public final class ValidatorOptions {
  public static final long POWER_DEFAULT = 10;

  @Parameters(paramLabel = "KEY", description = "From: vatd comet show-validator.")
  private CometKey key;

  @Option(
      names = "--power",
      paramLabel = "N",
      description = "Its voting power (default: ${DEFAULT-VALUE}).")
  private long power = POWER_DEFAULT;

  @Option(names = "--name", paramLabel = "NAME", description = "A label for it.")
  private @Nullable String name;

  public CometKey key() {
    return key;
  }

  public long power() {
    return power;
  }

  public Optional<String> name() {
    return Optional.ofNullable(name);
  }
}
