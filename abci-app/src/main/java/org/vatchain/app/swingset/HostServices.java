package org.vatchain.app.swingset;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.StreamCells;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Report;
import org.vatchain.modules.bank.Bank;

/**
 * The methods of a vat's {@code chain} that the host serves: its own subtree of vstorage, and its
 * own coins. An answer enters the vat, so no error here quotes a library.
 */
final class HostServices {
  private static final int COINS_MAX = 64;

  private final Context context;
  private final Bank bank;
  private final StreamCells cells = new StreamCells();

  private HostServices(Context context, Bank bank) {
    this.context = context;
    this.bank = bank;
  }

  /** Serves the requests among one kernel step's reports. */
  static List<Action.Answer> answerAll(Context context, Bank bank, List<Report> reports) {
    HostServices services = new HostServices(context, bank);
    List<Action.Answer> answers = new ArrayList<>();
    for (Report.Request request : Iterables.filter(reports, Report.Request.class)) {
      answers.add(services.answer(request));
    }
    services.cells.write(context.state(), context.block().height());
    return answers;
  }

  private Action.Answer answer(Report.Request request) {
    try {
      return new Action.Answer(
          request.request(), true, serve(request.vat(), request.method(), arguments(request)));
    } catch (BadInput | SdkError e) {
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
        return Json.string(bank.balance(context.state(), own, denom).toString());
      }
      case "pay" -> {
        bank.pay(
            context, own, Address.parse(text(args.path(0), "the recipient")), coins(args.path(1)));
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
