package org.vatchain.app.swingset;

import com.fasterxml.jackson.databind.JsonNode;
import org.vatchain.app.bank.Bank;
import org.vatchain.app.coins.Coins;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.sdk.Events;
import org.vatchain.app.sdk.Refusal;
import org.vatchain.app.store.State;
import org.vatchain.app.text.Json;
import org.vatchain.app.text.Text;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.StreamCells;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Report;

/**
 * The methods of a vat's {@code chain} that the host serves: its own subtree of vstorage, and its
 * own coins. An answer enters the vat, so no error here quotes a library.
 */
final class HostServices {
  private static final int COINS_MAX = 64;

  private final State state;
  private final Events events;
  private final StreamCells cells;

  HostServices(State state, Events events, StreamCells cells) {
    this.state = state;
    this.events = events;
    this.cells = cells;
  }

  Action.Answer answer(Report.Request request) {
    try {
      return new Action.Answer(
          request.request(), true, serve(request.vat(), request.method(), arguments(request)));
    } catch (BadInput | Refusal e) {
      return new Action.Answer(request.request(), false, String.valueOf(e.getMessage()));
    }
  }

  private String serve(String vat, String method, JsonNode args) {
    Address own = VatName.addressOf(vat);
    switch (method) {
      case "setValue" -> {
        String below = text(args.path(0), "the path");
        StoragePath path =
            StoragePath.parse("published." + vat + (below.isEmpty() ? "" : "." + below));
        cells.append(path, text(args.path(1), "the value"));
        return "null";
      }
      case "getAddress" -> {
        return Json.string(own.toString());
      }
      case "getBalance" -> {
        String denom = Coins.checkDenom(text(args.path(0), "the denomination"));
        return Json.string(Bank.balance(state, own, denom).toString());
      }
      case "pay" -> {
        Bank.pay(
            state,
            events,
            own,
            Address.parse(text(args.path(0), "the recipient")),
            coins(args.path(1)));
        return "null";
      }
      default ->
          throw new BadInput(
              "chain has no method "
                  + Text.quote(method)
                  + "; the host serves setValue, getAddress, getBalance and pay");
    }
  }

  /** Reads coins in the form that a call's {@code funds} has. */
  private static Coins coins(JsonNode list) {
    if (!list.isArray() || list.size() > COINS_MAX) {
      throw new BadInput("the coins must be an array of at most " + COINS_MAX + " {denom, amount}");
    }
    Coins sum = Coins.NONE;
    for (JsonNode coin : list) {
      JsonNode amount = coin.path("amount");
      String digits = amount.isIntegralNumber() ? amount.asText() : text(amount, "an amount");
      sum = sum.plus(Coins.of(text(coin.path("denom"), "a denom"), Coins.parseAmount(digits)));
    }
    return sum;
  }

  private static JsonNode arguments(Report.Request request) {
    try {
      return Json.parse("the arguments", request.argsJson());
    } catch (BadInput e) {
      throw new BadInput("the arguments are nested too deeply, or hold too long a number", e);
    }
  }

  private static String text(JsonNode node, String what) {
    if (!node.isTextual()) {
      throw new BadInput(what + " must be a string");
    }
    return node.asText();
  }
}
