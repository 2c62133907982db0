package org.vatchain.cli.tx;

import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.NodeOption;
import org.vatchain.cli.Session;
import org.vatchain.cli.terminal.Output;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.GasPrices;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of every transaction. */
final class TxOptions {
  @Option(
      names = "--from",
      paramLabel = "KEY",
      description = "Who signs and pays. With --generate-only, it may be an address.")
  private @Nullable String from;

  @Option(
      names = "--gas",
      paramLabel = "N|auto",
      description = "The gas limit (default: auto, from a simulation).")
  private String gas = "auto";

  @Option(
      names = "--gas-adjustment",
      paramLabel = "X",
      description = "What the simulated gas is multiplied by (default: ${DEFAULT-VALUE}).")
  private double gasAdjustment = TxTerms.AUTOMATIC.gasAdjustment();

  @Option(
      names = "--gas-prices",
      paramLabel = "PRICE",
      description = "Such as 0.01ubld (default: the node's minimum).")
  private @Nullable GasPrices gasPrices;

  @Option(
      names = "--fees",
      paramLabel = "COINS",
      description = "The whole fee, in place of a price.")
  private @Nullable Coins fee;

  @Option(
      names = "--fee-granter",
      paramLabel = "ACCOUNT",
      description = "Who pays the fee instead, under its allowance.")
  private @Nullable String feeGranter;

  @Option(names = "--note", paramLabel = "TEXT", description = "The transaction's memo.")
  private String memo = "";

  @Option(
      names = "--chain-id",
      paramLabel = "ID",
      description = "Sign for this chain or not at all.")
  private @Nullable String chainId;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      description = "How long to wait for the block, and for the outcome (default: 1m).")
  private Duration patience = TxTerms.AUTOMATIC.patience();

  @Option(names = "--no-wait", description = "Print the hash once the mempool has it, and stop.")
  private boolean detached;

  @Option(names = "--generate-only", description = "Print the transaction unsigned, and stop.")
  private boolean generateOnly;

  @Mixin private OnBehalf onBehalf;
  @Mixin private NodeOption node;
  @Mixin private Output output;

  @Spec(Spec.Target.MIXEE)
  private CommandSpec command;

  /** Connects, runs the steps, and disconnects. */
  void transact(Consumer<TxSession> steps) {
    if (from == null) {
      throw new CommandLine.ParameterException(
          command.commandLine(), "Missing required option: '--from=KEY'");
    }
    transactAs(from, steps);
  }

  /** The same for a command that has its signer among its words, as some of the SDK's have. */
  void transactAs(String signer, Consumer<TxSession> steps) {
    if (from != null && !from.equals(signer)) {
      throw new BadInput("this command's first word says who signs, so leave --from out");
    }
    check();
    try (Session session = node.open()) {
      TxTerms terms =
          new TxTerms(
              chainId,
              Longs.tryParse(gas),
              gasAdjustment,
              gasPrices,
              fee,
              feeGranter == null ? null : session.address(feeGranter),
              memo,
              patience);
      TxSession.Manner manner =
          generateOnly
              ? TxSession.Manner.GENERATE
              : detached ? TxSession.Manner.DETACH : TxSession.Manner.WAIT;
      steps.accept(new TxSession(session, signer, terms, onBehalf, manner, output));
    }
  }

  private void check() {
    onBehalf.check();
    if (!gas.matches("auto|[1-9][0-9]{0,17}")) {
      throw new BadInput("--gas is auto or a positive number, not " + Text.quote(gas));
    } else if (!(gasAdjustment >= 1 && gasAdjustment <= 100)) {
      throw new BadInput("--gas-adjustment is from 1 to 100, not " + gasAdjustment);
    } else if (fee != null && gasPrices != null) {
      throw new BadInput("give --fees or --gas-prices, not both");
    }
  }
}
