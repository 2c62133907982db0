package org.vatchain.modules.bank;

import static com.google.common.base.Preconditions.checkArgument;

import java.math.BigInteger;
import java.util.Map;
import java.util.TreeMap;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.auth.Accounts;

/** The {@code bank} store, with the Cosmos SDK's keys. A balance of 0 has no entry. */
public final class Bank {
  public static final StoreKey STORE = new StoreKey("bank", 2);
  static final String FEE_COLLECTOR_NAME = "fee_collector";
  public static final Address FEE_COLLECTOR = Address.ofModule(FEE_COLLECTOR_NAME);

  /** By denomination. */
  public static final StoreMap<BigInteger> SUPPLY = amounts("\0");

  /** By the address, behind its length, and then the denomination. */
  public static final StoreMap<BigInteger> BALANCES = amounts("\2");

  private final Accounts accounts;

  public Bank(Accounts accounts) {
    this.accounts = accounts;
  }

  /** One address's balances, by denomination. */
  public static StoreMap<BigInteger> balancesOf(Address address) {
    Bytes length = Bytes.wrap(new byte[] {(byte) address.bytes().size()});
    return BALANCES.under(length.concat(address.bytes()));
  }

  public BigInteger balance(StateView state, Address address, String denom) {
    return balancesOf(address).find(state, Bytes.of(denom)).orElse(BigInteger.ZERO);
  }

  /** For genesis alone. */
  void mint(State state, Address to, Coins coins) {
    add(state, SUPPLY, coins);
    add(state, balancesOf(to), coins);
    accounts.open(state, to);
  }

  /** Moves coins to an address that a user or a vat chose. */
  public void pay(Context context, Address from, Address to, Coins coins) {
    if (coins.isEmpty()) {
      throw ErrorCode.INVALID_COINS.because("there are no coins to send");
    } else if (context.isModuleAccount(to)) {
      throw ErrorCode.UNAUTHORIZED.because(to + " is not allowed to receive funds");
    }
    move(context, from, to, coins);
  }

  /** Moves all the coins or, if the balance falls short, none. */
  public void move(Context context, Address from, Address to, Coins coins) {
    if (coins.isEmpty()) {
      return;
    }
    State state = context.state();
    Map<String, BigInteger> left = new TreeMap<>();
    for (Map.Entry<String, BigInteger> coin : coins.amounts().entrySet()) {
      String denom = coin.getKey();
      BigInteger held = balance(state, from, denom);
      if (held.compareTo(coin.getValue()) < 0) {
        throw ErrorCode.INSUFFICIENT_FUNDS.because(
            "spendable balance " + held + denom + " is smaller than " + coin.getValue() + denom);
      }
      left.put(denom, held.subtract(coin.getValue()));
    }
    left.forEach((denom, amount) -> set(state, balancesOf(from), Bytes.of(denom), amount));
    add(state, balancesOf(to), coins);
    accounts.open(state, to);

    Events events = context.events();
    String sender = from.toString();
    String recipient = to.toString();
    String amount = coins.toString();
    events.emit("coin_spent", "spender", sender, "amount", amount);
    events.emit("coin_received", "receiver", recipient, "amount", amount);
    events.emit("transfer", "recipient", recipient, "sender", sender, "amount", amount);
    events.emit("message", "sender", sender);
  }

  private static void add(State state, StoreMap<BigInteger> table, Coins coins) {
    for (Map.Entry<String, BigInteger> coin : coins.amounts().entrySet()) {
      Bytes denom = Bytes.of(coin.getKey());
      set(
          state,
          table,
          denom,
          table.find(state, denom).orElse(BigInteger.ZERO).add(coin.getValue()));
    }
  }

  private static void set(State state, StoreMap<BigInteger> table, Bytes denom, BigInteger amount) {
    if (amount.signum() == 0) {
      table.remove(state, denom);
    } else {
      table.put(state, denom, amount);
    }
  }

  private static StoreMap<BigInteger> amounts(String prefix) {
    return new StoreMap<>(
        STORE, Bytes.of(prefix), amount -> Bytes.of(amount.toString()), Bank::parseAmount);
  }

  private static BigInteger parseAmount(Bytes digits) {
    BigInteger amount = new BigInteger(digits.text());
    checkArgument(amount.signum() > 0, "%s is not a positive amount", amount);
    return amount;
  }
}
