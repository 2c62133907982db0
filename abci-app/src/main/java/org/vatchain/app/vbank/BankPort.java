package org.vatchain.app.vbank;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableSet;
import java.math.BigInteger;
import java.util.List;
import org.vatchain.app.bridge.Port;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.bank.Bank;

/** Serves Agoric's bank vat. */
record BankPort(Context context, Bank bank) implements Port {
  static final String NAME = "bank";

  private static final ImmutableSet<String> ACCOUNT_NAMES =
      ImmutableSet.of(VbankModule.RESERVE_NAME, VbankModule.PROVISION_NAME);

  @Override
  public String answer(JsonNode message) {
    BalanceUpdates updates = new BalanceUpdates(context, bank);
    return switch (message.path("type").asText()) {
      case "VBANK_GET_BALANCE" ->
          Json.string(updates.tell(address(message, "address"), denom(message)).toString());
      case "VBANK_GRAB" -> {
        Address sender = unblocked(message, "sender");
        grab(sender, coins(message));
        yield updates.of(sender, List.of(denom(message)));
      }
      case "VBANK_GIVE" -> {
        Address recipient = unblocked(message, "recipient");
        give(recipient, coins(message));
        yield updates.of(recipient, List.of(denom(message)));
      }
      case "VBANK_GIVE_TO_REWARD_DISTRIBUTOR" -> {
        give(Bank.FEE_COLLECTOR, coins(message));
        yield "true";
      }
      case "VBANK_GET_MODULE_ACCOUNT_ADDRESS" -> {
        String name = message.path("moduleName").asText();
        if (!ACCOUNT_NAMES.contains(name)) {
          throw new Refused("module account not found");
        }
        yield Json.string(Address.ofModule(name).toString());
      }
      default -> throw new Refused("the bank has no such type of message");
    };
  }

  private void grab(Address sender, Coins coins) {
    Refused.unlessValid(
        "cannot grab " + coins + " coins: insufficient funds",
        () -> {
          bank.move(context, sender, VbankModule.INSIDE, coins);
          return coins;
        });
  }

  /** What a vat has minted, such as a vault's IST, joins the supply as it comes out. */
  private void give(Address recipient, Coins coins) {
    coins
        .amounts()
        .forEach(
            (denom, amount) -> {
              BigInteger inside = bank.balance(context.state(), VbankModule.INSIDE, denom);
              if (inside.compareTo(amount) < 0) {
                mint(denom, amount.subtract(inside));
              }
            });
    bank.move(context, VbankModule.INSIDE, recipient, coins);
  }

  private void mint(String denom, BigInteger amount) {
    if (denom.startsWith("ibc/")) {
      throw new Refused("cannot give more of another chain's coins than have gone into vats");
    }
    Refused.unlessValid(
        "cannot give coins: the supply would be too large",
        () -> {
          bank.mint(context, VbankModule.NAME, Coins.of(denom, amount));
          return amount;
        });
  }

  /** A module's own books would no longer add up. */
  private Address unblocked(JsonNode message, String field) {
    Address address = address(message, field);
    if (context.isBlocked(address)) {
      throw new Refused("the " + field + " is a module's account");
    }
    return address;
  }

  private static Address address(JsonNode message, String field) {
    return Refused.unlessValid(
        "the " + field + " must be an address of this chain",
        () -> Address.parse(Fields.text(message.path(field))));
  }

  private static String denom(JsonNode message) {
    return Refused.unlessValid(
        "the denom is not valid", () -> Coins.checkDenom(Fields.text(message.path("denom"))));
  }

  private static Coins coins(JsonNode message) {
    String denom = denom(message);
    return Refused.unlessValid(
        "the amount must be a whole number of up to 256 bits, as text",
        () -> Coins.of(denom, Coins.parseAmount(Fields.text(message.path("amount")))));
  }
}
