package org.vatchain.cli.tx;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.protobuf.ByteString;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.SdkModule;
import org.vatchain.cli.ValidatorOptions;
import org.vatchain.node.cometbft.CometKey;
import org.vatchain.proto.upgrade.MsgCancelUpgrade;
import org.vatchain.proto.upgrade.MsgSoftwareUpgrade;
import org.vatchain.proto.upgrade.Plan;
import org.vatchain.proto.v1.MsgAddRewardDenom;
import org.vatchain.proto.v1.MsgHandOver;
import org.vatchain.proto.v1.MsgOpenStaking;
import org.vatchain.proto.v1.MsgSetAuthority;
import org.vatchain.proto.v1.MsgSetPayee;
import org.vatchain.proto.v1.MsgSetValidator;
import org.vatchain.proto.v1.MsgUpdateParams;
import org.vatchain.proto.v1.QueryValidatorsResponse.Validator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd tx authority}: the transactions that govern the chain. */
@Command(
    name = "authority",
    description =
        "Govern the chain: its validators, its parameters, its release, and the authority itself.",
    footer = {
      "  vatd tx authority set-validator \"$(vatd comet show-validator)\" --from authority",
      "  vatd tx authority set-params '{\"lanes\": 8}' --from authority",
      "  vatd tx authority remove-validator node3 --from authority",
      "  vatd tx authority set-payee node3 bob --from authority",
      "  vatd tx authority add-reward-denom uist --from authority",
      "  vatd tx authority hand-over bob --from authority",
      "  vatd tx authority open-staking --from authority",
      "  vatd tx authority hand-over-to-gov --from authority",
      "  vatd tx authority core-eval permit.json start.js --from authority",
      "  vatd tx authority software-upgrade v0.3.0 --upgrade-height 5000 --from authority",
      "  vatd tx authority cancel-software-upgrade --from authority"
    })
final class AuthorityCommand {
  @Command(name = "set-validator", description = "Add a validator, or change its power.")
  void setValidator(@Mixin ValidatorOptions validator, @Mixin TxOptions options) {
    CometKey key = validator.key();
    options.transact(
        tx -> {
          String present =
              matching(key.base64(), tx).stream().map(Validator::getName).findFirst().orElse("");
          String name = validator.name().orElse(present);
          tx.send(update(tx, key, validator.power()).setName(name).build());
        });
  }

  @Command(name = "remove-validator", description = "Take a validator out of the set.")
  void removeValidator(
      @Parameters(paramLabel = "VALIDATOR", description = "Its name, or its key.") String validator,
      @Mixin TxOptions options) {
    options.transact(tx -> tx.send(update(tx, keyOf(only(validator, tx)), 0).build()));
  }

  @Command(name = "set-payee", description = "Say who gets a validator's share of the fees.")
  void setPayee(
      @Parameters(paramLabel = "VALIDATOR", description = "Its name, or its key.") String validator,
      @Parameters(paramLabel = "PAYEE", description = HomeOption.AN_ADDRESS) String payee,
      @Mixin TxOptions options) {
    options.transact(
        tx ->
            tx.send(
                MsgSetPayee.newBuilder()
                    .setSender(tx.signer())
                    .setPubKey(only(validator, tx).getPubKey())
                    .setPayee(tx.session().recipient(payee).toString())
                    .build()));
  }

  @Command(
      name = "add-reward-denom",
      description = "Share out the fees that are paid in a voucher.")
  void addRewardDenom(@Parameters(paramLabel = "DENOM") String denom, @Mixin TxOptions options) {
    options.transact(
        tx ->
            tx.send(
                MsgAddRewardDenom.newBuilder().setAuthority(tx.signer()).setDenom(denom).build()));
  }

  @Command(name = "open-staking", description = "Let stake be put up, before a hand-over to gov.")
  void openStaking(@Mixin TxOptions options) {
    options.transact(tx -> tx.send(MsgOpenStaking.newBuilder().setAuthority(tx.signer()).build()));
  }

  @Command(
      name = "hand-over-to-gov",
      description = "For good: let stake choose the validators, and proposals govern.")
  void handOverToGov(@Mixin TxOptions options) {
    options.transact(tx -> tx.send(MsgHandOver.newBuilder().setAuthority(tx.signer()).build()));
  }

  @Command(name = "set-params", description = "Change some parameters, and keep the rest.")
  void setParams(
      @Parameters(paramLabel = "JSON", description = "The changes, named as in: vatd query params.")
          String changes,
      @Option(names = "--module", paramLabel = "NAME", description = SdkModule.OPTION)
          @Nullable SdkModule module,
      @Mixin TxOptions options) {
    JsonNode json = Json.parse("the changes", changes);
    if (module != null) {
      options.transact(tx -> tx.send(module.update(tx.session().node(), tx.signer(), json)));
      return;
    }
    options.transact(
        tx -> {
          if (json.path("deployers") instanceof ArrayNode deployers) {
            for (int i = 0; i < deployers.size(); i++) {
              deployers.set(i, tx.session().recipient(deployers.get(i).asText()).toString());
            }
          }
          SwingsetParams present =
              SwingsetParams.fromProto(tx.session().node().vats().params().getParams());
          tx.send(
              MsgUpdateParams.newBuilder()
                  .setAuthority(tx.signer())
                  .setParams(present.with(json).toProto())
                  .addAllOnly(json::fieldNames)
                  .build());
        });
  }

  @Command(name = "hand-over", description = "Give the authority to another address.")
  void handOver(
      @Parameters(paramLabel = "TO", description = HomeOption.AN_ADDRESS) String to,
      @Mixin TxOptions options) {
    options.transact(
        tx ->
            tx.send(
                MsgSetAuthority.newBuilder()
                    .setAuthority(tx.signer())
                    .setNewAuthority(tx.session().recipient(to).toString())
                    .build()));
  }

  @Command(name = "core-eval", description = "Run code in Agoric's bootstrap vat, and wait for it.")
  void coreEval(@Mixin CoreEvalFiles files, @Mixin TxOptions options) {
    CoreEvalFiles.Read eval = files.read();
    options.transact(
        tx -> {
          eval.bundles().forEach(tx::install);
          tx.act(
              eval.message().setAuthority(tx.signer()).build(),
              "bootstrap",
              _result -> "the core eval has finished");
        });
  }

  @Command(name = "software-upgrade", description = "Plan the chain's change to another release.")
  void softwareUpgrade(
      @Parameters(paramLabel = "NAME", description = "The release, such as v0.3.0.") String name,
      @Option(
              names = "--upgrade-height",
              required = true,
              paramLabel = "H",
              description = "The first block that it runs.")
          long height,
      @Option(
              names = "--upgrade-info",
              paramLabel = "TEXT",
              defaultValue = "",
              description = "For operators and Cosmovisor, such as where to get it.")
          String info,
      @Mixin TxOptions options) {
    Plan.Builder plan = Plan.newBuilder().setName(name).setHeight(height).setInfo(info);
    options.transact(
        tx ->
            tx.send(
                MsgSoftwareUpgrade.newBuilder().setAuthority(tx.signer()).setPlan(plan).build()));
  }

  @Command(name = "cancel-software-upgrade", description = "Drop the plan.")
  void cancelSoftwareUpgrade(@Mixin TxOptions options) {
    options.transact(
        tx -> tx.send(MsgCancelUpgrade.newBuilder().setAuthority(tx.signer()).build()));
  }

  private static MsgSetValidator.Builder update(TxSession tx, CometKey key, long power) {
    return MsgSetValidator.newBuilder()
        .setAuthority(tx.signer())
        .setPubKey(ByteString.copyFrom(key.publicKey().array()))
        .setPower(power);
  }

  private static Validator only(String nameOrKey, TxSession tx) {
    List<Validator> found = matching(nameOrKey, tx);
    if (found.size() != 1) {
      throw new BadInput(
          "%s validators match %s; see: vatd query validators"
              .formatted(found.isEmpty() ? "no" : found.size(), Text.quote(nameOrKey)));
    }
    return found.get(0);
  }

  private static List<Validator> matching(String nameOrKey, TxSession tx) {
    return tx.session().node().vats().validators().stream()
        .filter(one -> one.getName().equals(nameOrKey) || keyOf(one).base64().equals(nameOrKey))
        .toList();
  }

  private static CometKey keyOf(Validator validator) {
    return new CometKey(Bytes.wrap(validator.getPubKey().toByteArray()));
  }
}
