package org.vatchain.app.bank;

import java.math.BigInteger;
import java.util.Map;
import java.util.TreeMap;
import org.vatchain.app.auth.Accounts;
import org.vatchain.app.coins.Coins;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.proto.bank.MsgSend;
import org.vatchain.app.proto.bank.MsgSendResponse;
import org.vatchain.app.sdk.ErrorCode;
import org.vatchain.app.sdk.Events;
import org.vatchain.app.sdk.MessageContext;
import org.vatchain.app.store.State;
import org.vatchain.app.store.StateView;
import org.vatchain.app.store.StoreName;
import org.vatchain.app.store.Table;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Encoder;

/** The {@code bank} store, with the Cosmos SDK's keys. A balance of 0 has no entry. */
public final class Bank {
  public static final Address FEE_COLLECTOR = Address.ofModule("fee_collector");

  /** Holds the funds of calls that have not settled. */
  public static final Address ESCROW = Address.ofModule("call_escrow");

  /** By denomination. */
  public static final Table<BigInteger> SUPPLY = amounts("\0");

  /** By the address, behind its length, and then the denomination. */
  public static final Table<BigInteger> BALANCES = amounts("\2");

  private Bank() {}

  /** One address's balances, by denomination. */
  public static Table<BigInteger> balancesOf(Address address) {
    return BALANCES.under(new Encoder().bytes(address.bytes()).toBytes());
  }

  public static BigInteger balance(StateView state, Address address, String denom) {
    return balancesOf(address).find(state, Bytes.of(denom)).orElse(BigInteger.ZERO);
  }

  /** For genesis alone. */
  public static void mint(State state, Address to, Coins coins) {
    add(state, SUPPLY, coins);
    add(state, balancesOf(to), coins);
    Accounts.open(state, to);
  }

  public static MsgSendResponse send(MsgSend message, MessageContext context) {
    Address to =
        ErrorCode.INVALID_ADDRESS.unlessValid(
            "invalid to address", () -> Address.parse(message.getToAddress()));
    Coins coins =
        ErrorCode.INVALID_COINS.unlessValid(
            "amount", () -> Coins.fromProto(message.getAmountList()));
    pay(context.state(), context.events(), context.signer(), to, coins);
    return MsgSendResponse.getDefaultInstance();
  }

  /** Moves coins to an address that a user or a vat chose. */
  public static void pay(State state, Events events, Address from, Address to, Coins coins) {
    if (coins.isEmpty()) {
      throw ErrorCode.INVALID_COINS.because("there are no coins to send");
    } else if (to.equals(FEE_COLLECTOR) || to.equals(ESCROW)) {
      throw ErrorCode.UNAUTHORIZED.because(to + " is not allowed to receive funds");
    }
    move(state, events, from, to, coins);
  }

  /** Moves all the coins or, if the balance falls short, none. */
  public static void move(State state, Events events, Address from, Address to, Coins coins) {
    if (coins.isEmpty()) {
      return;
    }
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
    Accounts.open(state, to);

    String sender = from.toString();
    String recipient = to.toString();
    String amount = coins.toString();
    events.emit("coin_spent", "spender", sender, "amount", amount);
    events.emit("coin_received", "receiver", recipient, "amount", amount);
    events.emit("transfer", "recipient", recipient, "sender", sender, "amount", amount);
    events.emit("message", "sender", sender);
  }

  private static void add(State state, Table<BigInteger> table, Coins coins) {
    for (Map.Entry<String, BigInteger> coin : coins.amounts().entrySet()) {
      Bytes denom = Bytes.of(coin.getKey());
      set(
          state,
          table,
          denom,
          table.find(state, denom).orElse(BigInteger.ZERO).add(coin.getValue()));
    }
  }

  private static void set(State state, Table<BigInteger> table, Bytes denom, BigInteger amount) {
    if (amount.signum() == 0) {
      table.remove(state, denom);
    } else {
      table.put(state, denom, amount);
    }
  }

  private static Table<BigInteger> amounts(String prefix) {
    return new Table<>(
        StoreName.BANK,
        Bytes.of(prefix),
        amount -> Bytes.of(amount.toString()),
        digits -> new BigInteger(digits.text()));
  }
}
