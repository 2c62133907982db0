package org.vatchain.app.vbank;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.bank.Bank;

/**
 * Tells the bank vat of balances. As on Agoric, it hears of those that it changes itself, and
 * otherwise only of the provision pool's.
 */
record BalanceUpdates(Context context, Bank bank) {
  /** Lets the vat pass over an update that a later one has overtaken. */
  private static final Item<Long> NONCE = Item.of(VbankModule.STORE, "nonce", Long.class);

  /** The pool's balances as last told, in the denominations that the vat has asked for. */
  private static final StoreMap<BigInteger> POOL =
      StoreMap.of(VbankModule.STORE, "pool/", BigInteger.class);

  /** A balance that the vat is about to be told. */
  BigInteger tell(Address address, String denom) {
    BigInteger balance = bank.balance(context.state(), address, denom);
    if (address.equals(VbankModule.PROVISION)) {
      POOL.put(context.state(), Bytes.of(denom), balance);
    }
    return balance;
  }

  String of(Address address, List<String> denoms) {
    long nonce = NONCE.find(context.state()).orElse(0L) + 1;
    NONCE.set(context.state(), nonce);
    ObjectNode update = Bridge.action("VBANK_BALANCE_UPDATE", context.block()).put("nonce", nonce);
    ArrayNode updated = update.putArray("updated");
    for (String denom : denoms) {
      updated
          .addObject()
          .put("address", address.toString())
          .put("denom", denom)
          .put("amount", tell(address, denom).toString());
    }
    return update.toString();
  }

  Optional<String> ofProvisionPool() {
    State state = context.state();
    List<String> changed =
        POOL.allIds(state).stream()
            .map(Bytes::text)
            .filter(
                denom ->
                    !POOL.get(state, Bytes.of(denom))
                        .equals(bank.balance(state, VbankModule.PROVISION, denom)))
            .toList();
    return changed.isEmpty() ? Optional.empty() : Optional.of(of(VbankModule.PROVISION, changed));
  }
}
