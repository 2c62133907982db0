package org.vatchain.cli;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.cosmos.module.Naming;
import picocli.CommandLine.Option;

/** The options that give a new chain its own address prefix and coin. */
public final class NamingOptions {
  @Option(
      names = "--prefix",
      paramLabel = "P",
      description = "What a new chain's addresses begin with (default: agoric).")
  private @Nullable String prefix;

  @Option(names = "--denom", paramLabel = "D", description = "A new chain's coin (default: ubld).")
  private @Nullable String denom;

  public boolean areGiven() {
    return prefix != null || denom != null;
  }

  public Naming naming() {
    return new Naming(
        requireNonNullElse(prefix, Naming.DEFAULT.prefix()),
        requireNonNullElse(denom, Naming.DEFAULT.denom()));
  }

  public Genesis applyTo(Genesis genesis) {
    return areGiven() ? genesis.withNaming(naming()) : genesis;
  }
}
