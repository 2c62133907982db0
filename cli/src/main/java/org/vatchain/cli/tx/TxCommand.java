package org.vatchain.cli.tx;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.Subcommands;
import org.vatchain.cli.code.ParametersOption;
import org.vatchain.cli.code.VatCode;
import org.vatchain.cli.terminal.CallArguments;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgDropHistory;
import org.vatchain.proto.v1.MsgFund;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgUninstallBundle;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.UpgradeStyle;
import org.vatchain.worker.bundle.Bundle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd tx}: the transactions of users and of a vat's owner. */
@Command(
    name = "tx",
    description = "Sign and send a transaction, and wait for what comes of it.",
    addMethodSubcommands = false,
    footer = {
      "  vatd tx call counter increment 5 --from alice",
      "  vatd tx send bob 1000ubld --from alice",
      "  vatd tx deploy greeter greeter.js --from authority",
      "  vatd tx upgrade greeter greeter.js --from authority",
      "  vatd tx upgrade greeter greeter.js --replay --dry-run --from authority",
      "  vatd tx fund greeter 1000000ubld --from alice",
      "  vatd tx terminate greeter --reason retired --from authority",
      "  vatd tx drop-history greeter --from authority",
      "  vatd tx install greeter.js --from authority",
      "  vatd tx uninstall b1-ID --from authority"
    })
@Subcommands({
  AuthorityCommand.class,
  WalletCommand.class,
  BankTxCommand.class,
  AuthzTxCommand.class,
  FeegrantTxCommand.class,
  StakingTxCommand.class,
  DistributionTxCommand.class,
  SlashingTxCommand.class,
  GovTxCommand.class,
  IbcCommand.class,
  SignCommand.class,
  MultisignCommand.class,
  BroadcastCommand.class
})
public final class TxCommand {
  @Command(
      description = "Call a method that a vat has published, and print its result.",
      footer = {
        "  vatd tx call counter increment 5 --from alice",
        "  vatd tx call shop order '{\"item\": \"tea\"}' --funds 20ubld --from alice"
      })
  void call(
      @Parameters(paramLabel = "VAT") String vat,
      @Parameters(paramLabel = "METHOD") String method,
      @Parameters(
              paramLabel = "ARGUMENT",
              index = "2..*",
              arity = "0..*",
              description = "A JSON value. Any other word is a string.")
          @Nullable List<String> words,
      @Option(names = "--funds", paramLabel = "COINS", description = "Coins to pay the vat.")
          @Nullable Coins funds,
      @Mixin TxOptions options) {
    MsgCall.Builder call =
        MsgCall.newBuilder()
            .setVat(vat)
            .setMethod(method)
            .setArgs(CallArguments.of(requireNonNullElse(words, List.of())))
            .addAllFunds(requireNonNullElse(funds, Coins.NONE).toProto());
    options.transact(tx -> tx.act(call.setSender(tx.signer()).build(), vat, JsonNode::toString));
  }

  @Command(description = "Send coins.")
  void send(
      @Parameters(paramLabel = "TO", description = HomeOption.AN_ADDRESS) String to,
      @Parameters(paramLabel = "COINS", description = "Such as 1000ubld.") Coins coins,
      @Mixin TxOptions options) {
    options.transact(tx -> tx.send(BankTxCommand.sendOf(tx, to, coins)));
  }

  @Command(description = "Start a vat, installing its code first if the chain lacks it.")
  void deploy(
      @Parameters(paramLabel = "NAME", description = "What transactions will call it by.")
          String name,
      @Parameters(paramLabel = "CODE", description = VatCode.FORMS) String source,
      @Mixin ParametersOption parameters,
      @Option(names = "--critical", description = "Halt the chain rather than end this vat.")
          boolean critical,
      @Option(names = "--no-history", description = "Save space, and rule out --replay upgrades.")
          boolean noHistory,
      @Mixin TxOptions options) {
    VatCode code = VatCode.parse(source);

    MsgDeploy.Builder deploy =
        MsgDeploy.newBuilder()
            .setName(VatSpec.checkName(name))
            .setBundleId(code.bundleId())
            .setJava(code.javaName())
            .setParameters(parameters.json())
            .setCritical(critical)
            .setNoHistory(noHistory);
    options.transact(
        tx -> {
          if (tx.session().node().vats().find(name).isPresent()) {
            throw new BadInput("vat " + name + " exists already; give it new code with tx upgrade");
          }
          tx.install(code);
          tx.act(
              deploy.setSender(tx.signer()).build(),
              name,
              result -> "deployed " + name + " as " + result.path("vat").asText());
        });
  }

  @Command(description = "Give a vat new code. If that fails to start, the old code carries on.")
  void upgrade(
      @Parameters(paramLabel = "VAT") String vat,
      @Parameters(paramLabel = "CODE", description = VatCode.FORMS) String source,
      @Mixin ParametersOption parameters,
      @Option(
              names = "--replay",
              description = "Feed the new code the vat's history, in place of its durable state.")
          boolean replay,
      @Option(names = "--dry-run", description = "With --replay: only name the first difference.")
          boolean dryRun,
      @Mixin TxOptions options) {
    if (replay && parameters.isGiven()) {
      throw new BadInput("--replay takes no --parameters: the new code gets those in the history");
    }
    UpgradeStyle style = upgradeStyle(replay, dryRun);
    VatCode code = VatCode.parse(source);
    MsgUpgrade.Builder upgrade =
        MsgUpgrade.newBuilder()
            .setVat(vat)
            .setBundleId(code.bundleId())
            .setJava(code.javaName())
            .setParameters(parameters.isGiven() ? parameters.json() : "")
            .setStyle(style);
    options.transact(
        tx -> {
          String name = tx.session().node().vats().get(vat).getName();
          tx.install(code);
          tx.act(
              upgrade.setSender(tx.signer()).build(),
              vat,
              result ->
                  dryRun
                      ? "the new code replays the history of " + name + " with no difference"
                      : "upgraded " + name + " to incarnation " + result.path("incarnationNumber"));
        });
  }

  @Command(description = "Pay towards a vat's work and rent. The coins never come back.")
  void fund(
      @Parameters(paramLabel = "VAT") String vat,
      @Parameters(paramLabel = "COINS", description = "Such as 1000000ubld.") Coins coins,
      @Mixin TxOptions options) {
    MsgFund.Builder fund = MsgFund.newBuilder().setVat(vat).addAllAmount(coins.toProto());
    options.transact(tx -> tx.send(fund.setSender(tx.signer()).build()));
  }

  @Command(description = "End a vat for good.")
  void terminate(
      @Parameters(paramLabel = "VAT") String vat,
      @Option(names = "--reason", paramLabel = "TEXT", defaultValue = "", description = "Why.")
          String reason,
      @Mixin TxOptions options) {
    MsgTerminate.Builder terminate = MsgTerminate.newBuilder().setVat(vat).setReason(reason);
    options.transact(
        tx ->
            tx.act(terminate.setSender(tx.signer()).build(), vat, _result -> "terminated " + vat));
  }

  @Command(description = "Install a bundle without starting a vat, and print its id.")
  void install(
      @Parameters(paramLabel = "FILE", description = "A JavaScript source, or a bundle (.json).")
          Path file,
      @Mixin TxOptions options) {
    Bundle bundle = VatCode.bundleOf(file);
    options.transact(tx -> tx.installAlone(bundle));
  }

  @Command(description = "Free a bundle. Vats that run it carry on.")
  void uninstall(@Parameters(paramLabel = "BUNDLE_ID") String id, @Mixin TxOptions options) {
    MsgUninstallBundle.Builder uninstall = MsgUninstallBundle.newBuilder().setBundleId(id);
    options.transact(
        tx ->
            tx.act(
                uninstall.setAuthority(tx.signer()).build(), id, _result -> "uninstalled " + id));
  }

  @Command(
      name = "drop-history",
      description = "Free a vat's history, and rule out --replay upgrades.")
  void dropHistory(@Parameters(paramLabel = "VAT") String vat, @Mixin TxOptions options) {
    MsgDropHistory.Builder drop = MsgDropHistory.newBuilder().setVat(vat);
    options.transact(
        tx ->
            tx.act(
                drop.setSender(tx.signer()).build(),
                vat,
                _result -> vat + " keeps no history now"));
  }

  private static UpgradeStyle upgradeStyle(boolean replay, boolean dryRun) {
    if (dryRun && !replay) {
      throw new BadInput("only a replay-style upgrade has a dry run; add --replay");
    } else if (!replay) {
      return UpgradeStyle.UPGRADE_STYLE_DURABLE;
    }
    return dryRun ? UpgradeStyle.UPGRADE_STYLE_REPLAY_DRY_RUN : UpgradeStyle.UPGRADE_STYLE_REPLAY;
  }
}
