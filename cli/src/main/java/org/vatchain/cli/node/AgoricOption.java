package org.vatchain.cli.node;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.genesis.AgoricConfig;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.node.dev.DemoChain;
import picocli.CommandLine.Option;

/** Whether a new local chain runs Agoric's stack. */
public final class AgoricOption {
  @Option(
      names = "--agoric",
      description = "Run Agoric's stack: Zoe, smart wallets and core evals.")
  private boolean wanted;

  @Option(
      names = "--agoric-config",
      paramLabel = "CONFIG",
      description = "The same, from this file, or one of Agoric's such as main-vaults.")
  private @Nullable String config;

  public Genesis applyTo(Genesis demo) {
    if (!isGiven()) {
      return demo;
    }
    Activity.now("bundling Agoric's stack, which takes a minute the first time");
    return DemoChain.withAgoric(
        demo, AgoricConfig.find(requireNonNullElse(config, AgoricConfig.DEFAULT)));
  }

  /** Agoric's tools offer no fee, as its own local chain asks none. */
  public AppConfig applyTo(AppConfig settings) {
    return isGiven()
        ? settings.with(AppConfig.MINIMUM_GAS_PRICES, GasPrices.parse("0" + DemoChain.DENOM))
        : settings;
  }

  public boolean isGiven() {
    return wanted || config != null;
  }
}
