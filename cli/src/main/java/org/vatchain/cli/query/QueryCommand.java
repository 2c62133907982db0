package org.vatchain.cli.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.Subcommands;
import org.vatchain.cli.terminal.Columns;
import org.vatchain.cli.terminal.Printed;
import org.vatchain.client.grpc.ProvedState;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.Report;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.v1.Bundle;
import org.vatchain.proto.v1.QueryParamsResponse;
import org.vatchain.proto.v1.Vat;
import org.vatchain.proto.v1.VatFunds;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query}. */
@Command(
    name = "query",
    aliases = "q",
    description = "Ask a node about the chain.",
    addMethodSubcommands = false,
    footer = {
      "  vatd query call counter read",
      "  vatd query vats",
      "  vatd query vat counter --prove",
      "  vatd query app-hash --height 12 --output json",
      "  vatd query bank balances alice",
      "  vatd query bank balance alice ubld --prove",
      "  vatd query bank total",
      "  vatd query bank denom-metadata ubld",
      "  vatd query bank denoms-metadata",
      "  vatd query account alice",
      "  vatd query vstorage children published",
      "  vatd query vstorage data published.guestbook --prove",
      "  vatd query console counter --follow",
      "  vatd query tx HASH",
      "  vatd query bundles",
      "  vatd query params",
      "  vatd query validators",
      "  vatd query upgrade plan",
      "  vatd query upgrade applied v0.2.0",
      "  vatd query upgrade module-versions",
      "  vatd query store swingset name/counter --prove"
    })
@Subcommands({
  CallQuery.class,
  AuthCommands.class,
  BankCommands.class,
  AuthzCommands.class,
  FeegrantCommands.class,
  StakingCommands.class,
  DistributionCommands.class,
  SlashingCommands.class,
  EvidenceCommands.class,
  MintCommands.class,
  GovCommands.class,
  VstorageCommands.class,
  IbcQueries.class,
  UpgradeCommands.class,
  ConsoleQuery.class,
  TxQuery.class
})
public final class QueryCommand {
  @Command(
      name = "app-hash",
      description = "The hash in header H+1, with the kernel's and each vat's hash under it.")
  void appHash(@Mixin QueryOptions options) {
    options.ask(it -> it.output().print(Printed.of(it.node().vats().appHash(it.height()))));
  }

  @Command(description = "The living vats, and their queues.")
  void vats(@Mixin QueryOptions options) {
    options.ask(
        it -> {
          List<Vat> vats = it.node().vats().all();
          Columns table =
              new Columns(
                  "ID", "NAME", "WORKER", "CALLABLE", "STEP", "QUEUED", "COMPUTRONS", "HASH");
          for (Vat vat : vats) {
            table.add(
                vat.getId(),
                vat.getName(),
                vat.getWorkerVersion(),
                callability(vat),
                vat.getStep(),
                vat.getInputQueueLength() + vat.getOutputQueueLength(),
                vat.getComputrons(),
                Ascii.truncate(vat.getHash(), 12, ""));
          }
          it.output().print(Printed.ofAll(vats), table);
        });
  }

  @Command(description = "One vat.")
  void vat(
      @Parameters(paramLabel = "VAT", description = "Its name or id.") String vat,
      @Mixin ProofOptions proof,
      @Mixin QueryOptions options) {
    options.ask(
        it ->
            proof.answer(
                it,
                node -> Printed.of(node.vats().get(vat)),
                state ->
                    state
                        .vat(vat)
                        .map(found -> describe(found, state))
                        .orElseGet(() -> absent(vat))));
  }

  @Command(description = "The installed bundles.")
  void bundles(@Mixin QueryOptions options) {
    options.ask(
        it -> {
          List<Bundle> bundles = it.node().vats().bundles();
          Columns table = new Columns("SINCE", "ID");
          bundles.forEach(bundle -> table.add(bundle.getInstalledHeight(), bundle.getId()));
          it.output().print(Printed.ofAll(bundles), table);
        });
  }

  @Command(description = "An account's number and sequence.")
  void account(
      @Parameters(paramLabel = "ACCOUNT", description = HomeOption.AN_ADDRESS) String name,
      @Mixin QueryOptions options) {
    options.ask(
        it -> {
          BaseAccount account = it.node().cosmos().account(it.session().address(name));
          it.output().print(Printed.of(account.toBuilder().clearPubKey().build()));
        });
  }

  @Command(description = "The authority, and the parameters that it may change.")
  void params(@Mixin QueryOptions options) {
    options.ask(
        it -> {
          QueryParamsResponse answer = it.node().vats().params();
          ObjectNode json = Json.object().put("authority", answer.getAuthority());
          it.output()
              .print(json.set("params", SwingsetParams.fromProto(answer.getParams()).toJson()));
        });
  }

  @Command(description = "The validators.")
  void validators(@Mixin QueryOptions options) {
    options.ask(
        it -> {
          ArrayNode validators = Printed.ofAll(it.node().vats().validators());
          Columns table = new Columns("NAME", "POWER", "KEY", "PAYEE");
          for (JsonNode one : validators) {
            table.add(
                one.path("name").asText(),
                one.path("power"),
                one.path("pubKey").asText(),
                one.path("payee").asText());
          }
          it.output().print(validators, table);
        });
  }

  @Command(description = "Any key of one of the host's stores, as bytes.")
  void store(
      @Parameters(paramLabel = "STORE", description = "Such as acc, bank or swingset.")
          String store,
      @Parameters(paramLabel = "KEY", description = "Text, or hex digits after 0x.") String written,
      @Mixin ProofOptions proof,
      @Mixin QueryOptions options) {
    Bytes key =
        written.matches("0x(\\p{XDigit}{2})+")
            ? Bytes.wrap(HexFormat.of().parseHex(written.substring(2)))
            : Bytes.of(written);
    options.ask(
        it ->
            proof.answer(
                it,
                node -> entry(key, node.cosmos().storeValue(store, key, it.height())),
                state -> entry(key, state.read(store, key))));
  }

  private static String callability(Vat vat) {
    if (vat.getFunds().getStanding() == VatFunds.Standing.PAUSED) {
      return "paused";
    }
    return vat.getPublished() ? "yes" : "no";
  }

  private static ObjectNode describe(Report.VatChanged vat, ProvedState state) {
    ObjectNode described =
        Json.object()
            .put("id", vat.id().toString())
            .put("name", vat.name())
            .put("workerVersion", vat.workerVersion())
            .put("incarnation", vat.incarnation())
            .put("step", vat.step())
            .put("hash", Text.hex(vat.hash()))
            .put("computrons", vat.computrons());
    Code code = state.code(vat.id()).orElse(null);
    if (code instanceof Code.JavaScript javaScript) {
      described.put("bundleId", javaScript.bundle());
    } else if (code instanceof Code.Java java) {
      described.put("java", java.name());
    }
    return described;
  }

  private static ObjectNode absent(String vat) {
    return Json.object().put("absent", vat);
  }

  private static ObjectNode entry(Bytes key, Optional<Bytes> value) {
    return Json.object().put("key", key.hex()).put("value", value.map(Bytes::hex).orElse(null));
  }
}
