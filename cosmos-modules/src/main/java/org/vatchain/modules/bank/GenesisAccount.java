package org.vatchain.modules.bank;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;

/** An item of the genesis's {@code accounts}, which are numbered from 0 in their order. */
public record GenesisAccount(Address address, Coins coins) {
  public static final String KEY = "accounts";

  public static List<GenesisAccount> readAll(Fields appState) {
    return checked(appState.list(KEY, GenesisAccount::read));
  }

  /** Refuses an address that comes twice, and a supply that is too large. */
  @CanIgnoreReturnValue
  public static List<GenesisAccount> checked(List<GenesisAccount> accounts) {
    Fields.requireDistinct("account", accounts, GenesisAccount::address);
    Fields.within(
        "the total supply",
        () -> accounts.stream().map(GenesisAccount::coins).reduce(Coins.NONE, Coins::plus));
    return accounts;
  }

  public JsonNode toJson() {
    return Json.object().put("address", address.toString()).put("coins", coins.toString());
  }

  private static GenesisAccount read(JsonNode node) {
    Fields fields = new Fields(node, List.of("address", "coins"));
    return new GenesisAccount(
        fields.required("address", Fields::address),
        fields.optional("coins", coins -> Coins.parse(Fields.text(coins))).orElse(Coins.NONE));
  }
}
