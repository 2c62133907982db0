package org.vatchain.app.swingset;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.app.bridge.Port;
import org.vatchain.app.ibc.VatTransfers;
import org.vatchain.app.vstorage.RemovalBudget;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.StorageWriter;
import org.vatchain.app.vstorage.Vstorage;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Report;
import org.vatchain.modules.bank.Bank;

/**
 * The methods of a vat's {@code chain} that the host serves: its own subtree of vstorage, and its
 * own coins. An answer enters the vat, so every refusal is a {@link HostError}. A message through
 * the bridge goes to its port.
 */
final class HostServices {
  private static final int COINS_MAX = 64;
  private static final String NOTHING = "null";

  /** One name's subtree of vstorage, as this block changes it. */
  private record Subtree(Weighed state, StorageWriter writer) {}

  private final Context context;
  private final Bank bank;
  private final Map<String, Subtree> subtrees = new TreeMap<>();
  private final RemovalBudget removals = new RemovalBudget();

  private final Bridge bridge;
  private final Map<String, Port> ports = new TreeMap<>();

  HostServices(Context context, Bank bank, Bridge bridge) {
    this.bridge = bridge;
    this.context = context;
    this.bank = bank;
  }

  /** Posts the answer, unless it must wait for another chain. */
  void serve(Report.Request request) {
    if (request.method().equals(VatTransfers.METHOD)) {
      new VatTransfers(bank).start(context, request, VatName.addressOf(request.vat()));
    } else {
      context.post(answer(request));
    }
  }

  /** Writes what the block has published, and posts the bills for it. */
  void finish() {
    subtrees.forEach(
        (vat, subtree) -> {
          if (!Bridge.hasClaimed(context.state(), vat)) {
            subtree.writer.finish(context.block().height(), context.events());
          }
          long growth = subtree.state.growth();
          VatStorage.bill(context, vat, growth);
        });
    ports.values().forEach(Port::finish);
  }

  private Subtree subtree(String vat) {
    if (Bridge.hasClaimed(context.state(), vat)) {
      throw HostError.PATH_TAKEN.thrown();
    }
    return subtrees.computeIfAbsent(
        vat,
        unused -> {
          Weighed own = new Weighed(context.state());
          return new Subtree(own, new StorageWriter(own, removals));
        });
  }

  private Action.Answer answer(Report.Request request) {
    try {
      JsonNode args = arguments(request);
      String result =
          request.vat().startsWith(Report.Request.BRIDGE)
              ? port(request.method()).answer(args.path(0))
              : serve(request.vat(), request.method(), args);
      return new Action.Answer(request.request(), true, result);
    } catch (Port.Refused e) {
      return new Action.Answer(request.request(), false, requireNonNull(e.getMessage()));
    }
  }

  private Port port(String name) {
    return ports.computeIfAbsent(name, unused -> bridge.port(name, context));
  }

  /** Gives the answer as JSON. */
  private String serve(String vat, String method, JsonNode args) {
    Address own = VatName.addressOf(vat);
    return switch (method) {
      case "setValue" -> store(subtree(vat).writer::append, path(vat, args.path(0)), args.path(1));
      case "setBareValue" -> store(subtree(vat).writer::set, path(vat, args.path(0)), args.path(1));
      case "remove" -> Boolean.toString(subtree(vat).writer.remove(path(vat, args.path(0))));
      case "getStoreKey" -> Vstorage.storeKeyJson(path(vat, args.path(0)));
      case "getAddress" -> Json.string(own.toString());
      case "getBalance" -> {
        String denom =
            HostError.INVALID_DENOM.onRefusalOf(() -> Coins.checkDenom(Fields.text(args.path(0))));
        yield Json.string(bank.balance(context.state(), own, denom).toString());
      }
      case "pay" -> pay(vat, args.path(0), args.path(1), args.path(2));
      case "emit" -> emit(vat, args.path(0), args.path(1), args.path(2));
      case "fund" -> fund(vat, args.path(0));
      default -> throw HostError.UNKNOWN_METHOD.thrown();
    };
  }

  private static String store(
      BiConsumer<StoragePath, String> how, StoragePath path, JsonNode value) {
    return HostError.INVALID_VALUE.onRefusalOf(
        () -> {
          how.accept(path, Fields.text(value));
          return NOTHING;
        });
  }

  private String fund(String vat, JsonNode list) {
    Coins coins = HostError.INVALID_COINS.onRefusalOf(() -> coins(list));
    String payer = Billing.payerOf(context.state(), vat).orElseThrow(HostError.EXEMPT::thrown);
    context.post(
        HostError.INVALID_FUNDS.onRefusalOf(
            () -> new Billing(bank).buy(context, VatName.addressOf(vat), payer, coins)));
    return NOTHING;
  }

  /**
   * The vat's name is in the type, which no module's has a dot in. As an attribute it would not do:
   * a subscription's conditions may each match a different event.
   */
  private String emit(String vat, JsonNode type, JsonNode given, JsonNode call) {
    List<Object> attributes = new ArrayList<>(List.of("type", type.asText()));
    given
        .properties()
        .forEach(each -> Collections.addAll(attributes, each.getKey(), each.getValue().asText()));
    return announce("vat." + vat, attributes, call);
  }

  private String announce(String type, List<Object> attributes, JsonNode call) {
    Iterable<Object> all = Iterables.concat(attributes, OutcomeEvents.messageOf(call.asText()));
    context.events().emit(type, Iterables.toArray(all, Object.class));
    return NOTHING;
  }

  private String pay(String vat, JsonNode recipient, JsonNode list, JsonNode call) {
    Address to = HostError.INVALID_ADDRESS.onRefusalOf(() -> Address.parse(Fields.text(recipient)));
    Coins coins = HostError.INVALID_COINS.onRefusalOf(() -> coins(list));
    if (coins.isEmpty()) {
      throw HostError.INVALID_COINS.thrown();
    } else if (context.isBlocked(to)) {
      throw HostError.BLOCKED_ADDRESS.thrown();
    }
    return HostError.INSUFFICIENT_FUNDS.onRefusalOf(
        () -> {
          bank.move(context, VatName.addressOf(vat), to, coins);
          return announce("vat_pay", List.of("vat", vat, "recipient", to, "amount", coins), call);
        });
  }

  private static StoragePath path(String vat, JsonNode below) {
    return HostError.INVALID_PATH.onRefusalOf(
        () ->
            StoragePath.parse(
                "published." + vat + (Fields.text(below).isEmpty() ? "" : "." + below.asText())));
  }

  /** Reads coins in the form that a call's {@code funds} has. */
  private static Coins coins(JsonNode list) {
    if (!list.isArray() || list.size() > COINS_MAX) {
      throw HostError.INVALID_COINS.thrown();
    }
    Coins sum = Coins.NONE;
    for (JsonNode coin : list) {
      JsonNode amount = coin.path("amount");
      String digits = amount.isIntegralNumber() ? amount.asText() : Fields.text(amount);
      sum = sum.plus(Coins.of(Fields.text(coin.path("denom")), Coins.parseAmount(digits)));
    }
    return sum;
  }

  private static JsonNode arguments(Report.Request request) {
    return HostError.INVALID_ARGUMENTS.onRefusalOf(
        () -> Json.parse("the arguments", request.argsJson()));
  }
}
