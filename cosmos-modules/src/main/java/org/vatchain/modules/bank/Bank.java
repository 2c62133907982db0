package org.vatchain.modules.bank;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableSortedMap;
import java.math.BigInteger;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.Permission;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.proto.bank.Metadata;

/** The {@code bank} store, with the Cosmos SDK's keys. A balance of 0 has no entry. */
public final class Bank {
  public static final StoreKey STORE = new StoreKey("bank", 2);
  static final String FEE_COLLECTOR_NAME = "fee_collector";
  public static final Address FEE_COLLECTOR = Address.ofModule(FEE_COLLECTOR_NAME);

  /** By denomination. */
  public static final StoreMap<BigInteger> SUPPLY = amounts("\0");

  /** By the address, behind its length, and then the denomination. */
  public static final StoreMap<BigInteger> BALANCES = amounts("\2");

  /** By base denomination. */
  static final StoreMap<Metadata> METADATA =
      StoreMap.ofProto(STORE, "\1", Metadata.getDefaultInstance());

  private final Accounts accounts;

  public Bank(Accounts accounts) {
    this.accounts = accounts;
  }

  /** One address's balances, by denomination. */
  public static StoreMap<BigInteger> balancesOf(Address address) {
    return BALANCES.under(address.lengthPrefixed());
  }

  public BigInteger balance(StateView state, Address address, String denom) {
    return balancesOf(address).find(state, Bytes.of(denom)).orElse(BigInteger.ZERO);
  }

  public Coins balances(StateView state, Address address) {
    return total(state, balancesOf(address));
  }

  public BigInteger supply(StateView state, String denom) {
    return SUPPLY.find(state, Bytes.of(denom)).orElse(BigInteger.ZERO);
  }

  public Optional<Metadata> metadata(StateView state, String denom) {
    return METADATA.find(state, Bytes.of(denom));
  }

  public void setMetadata(State state, Metadata metadata) {
    METADATA.put(state, Bytes.of(Coins.checkDenom(metadata.getBase())), metadata);
  }

  /** Makes new coins in a module's account, which must be a minter. */
  public void mint(Context context, String accountName, Coins coins) {
    Address minter = permitted(context, accountName, Permission.MINTER);
    ErrorCode.INVALID_COINS.unlessValid("the supply", () -> supplyWith(context.state(), coins));
    add(context.state(), SUPPLY, coins);
    receive(context, minter, coins);
    context.events().emit("coinbase", "minter", minter, "amount", coins);
  }

  /** Destroys coins in a module's account, which must be a burner. */
  public void burn(Context context, String accountName, Coins coins) {
    Address burner = permitted(context, accountName, Permission.BURNER);
    spend(context, burner, coins);
    State state = context.state();
    coins
        .amounts()
        .forEach(
            (denom, amount) ->
                set(state, SUPPLY, Bytes.of(denom), supply(state, denom).subtract(amount)));
    context.events().emit("burn", "burner", burner, "amount", coins);
  }

  /** Coins that exist from the genesis. */
  void endow(State state, Address to, Coins coins) {
    Fields.within("the total supply", () -> supplyWith(state, coins));
    add(state, SUPPLY, coins);
    add(state, balancesOf(to), coins);
    accounts.open(state, to);
  }

  /** Moves coins to an address that a user or a vat chose. */
  public void pay(Context context, Address from, Address to, Coins coins) {
    if (coins.isEmpty()) {
      throw ErrorCode.INVALID_COINS.because("there are no coins to send");
    }
    requirePayable(context, to);
    move(context, from, to, coins);
  }

  /** Moves all the coins or, if the balance falls short, none. */
  public void move(Context context, Address from, Address to, Coins coins) {
    if (!coins.isEmpty()) {
      transfer(context, from, to, coins);
    }
  }

  /** The SDK's {@code SendCoins}, which has its events even if there are no coins. */
  public void transfer(Context context, Address from, Address to, Coins coins) {
    spend(context, from, coins);
    deliver(context, from, to, coins);
    context.events().emit("message", "sender", from);
  }

  /** Moves coins into or out of a staking pool, which the SDK does not count as a transfer. */
  public void moveStake(Context context, Address from, Address to, Coins coins) {
    spend(context, from, coins);
    receive(context, to, coins);
  }

  public static void requirePayable(Context context, Address to) {
    if (context.isBlocked(to)) {
      throw ErrorCode.UNAUTHORIZED.because(to + " is not allowed to receive funds");
    }
  }

  public static Coins total(StateView state, StoreMap<BigInteger> byDenom) {
    return new Coins(
        byDenom.allIds(state).stream()
            .collect(
                ImmutableSortedMap.toImmutableSortedMap(
                    Comparator.<String>naturalOrder(), Bytes::text, id -> byDenom.get(state, id))));
  }

  /** Takes coins that the caller must then deliver, or burn. */
  void spend(Context context, Address from, Coins coins) {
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
    context.events().emit("coin_spent", "spender", from, "amount", coins);
  }

  void deliver(Context context, Address from, Address to, Coins coins) {
    receive(context, to, coins);
    context.events().emit("transfer", "recipient", to, "sender", from, "amount", coins);
  }

  private void receive(Context context, Address to, Coins coins) {
    add(context.state(), balancesOf(to), coins);
    accounts.open(context.state(), to);
    context.events().emit("coin_received", "receiver", to, "amount", coins);
  }

  /** Refuses a supply of over 256 bits, so that no balance can have more. */
  private Coins supplyWith(StateView state, Coins more) {
    return more.amounts().keySet().stream()
        .map(denom -> Coins.of(denom, supply(state, denom)))
        .reduce(more, Coins::plus);
  }

  private static Address permitted(Context context, String accountName, Permission needed) {
    Address address = Address.ofModule(accountName);
    checkState(
        context
            .moduleAccount(address)
            .filter(own -> own.permissions().contains(needed))
            .isPresent(),
        "the account %s is no %s",
        accountName,
        needed);
    return address;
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
