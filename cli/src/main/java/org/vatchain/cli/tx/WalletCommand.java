package org.vatchain.cli.tx;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.agoric.Wallets;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.swingset.MsgProvision;
import org.vatchain.proto.swingset.MsgWalletSpendAction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd tx wallet}. */
@Command(
    name = "wallet",
    description = "Use a smart wallet, on a chain with Agoric's stack.",
    footer = {
      "  vatd tx wallet provision --from alice",
      "  vatd tx wallet send offer.json --from alice"
    })
final class WalletCommand {
  @Command(description = "Make a smart wallet. An account's first action does so too.")
  void provision(
      @Parameters(
              paramLabel = "OWNER",
              arity = "0..1",
              description = "An address, or a key's name (default: the signer).")
          @Nullable String owner,
      @Mixin TxOptions options) {
    options.transact(
        tx -> {
          Address address = owner == null ? tx.address() : tx.session().recipient(owner);
          tx.act(
              MsgProvision.newBuilder()
                  .setAddress(address.toByteString())
                  .setSubmitter(tx.address().toByteString())
                  .addPowerFlags(Wallets.SMART_WALLET)
                  .build(),
              "bootstrap",
              _result -> "the wallet's updates are at published.wallet." + address);
        });
  }

  @Command(description = "Give the signer's wallet an action, and wait until it is over.")
  void send(
      @Parameters(paramLabel = "FILE", description = "The action as capdata, such as an offer.")
          Path file,
      @Mixin TxOptions options) {
    String action = TextFiles.readJson(file).toString();
    options.transact(
        tx ->
            tx.act(
                MsgWalletSpendAction.newBuilder()
                    .setOwner(tx.address().toByteString())
                    .setSpendAction(action)
                    .build(),
                "bootstrap",
                _result -> "the wallet's latest update is " + latestUpdate(tx)));
  }

  /** A wallet answers nothing, and publishes its refusals too. */
  private static String latestUpdate(TxSession tx) {
    String cell = tx.session().node().cosmos().data("published.wallet." + tx.signer());
    JsonNode values = Json.parse("the wallet's cell", cell).path("values");
    return Text.escape(
        Json.parse("its update", values.path(values.size() - 1).asText()).path("body").asText());
  }
}
