package org.vatchain.modules.transfer;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigInteger;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.proto.bank.Metadata;

/**
 * Where coins are while they are abroad. What leaves through a channel waits in that channel's
 * escrow, unless it is a voucher going home, which is burned. So the chain at the other end,
 * however it lies, can take out no more than went in.
 */
record Custody(Bank bank) {
  /** By a voucher's hash, in hex. */
  static final StoreMap<String> TRACES = StoreMap.of(Transfers.STORE, "trace/", String.class);

  /** By denomination, over all channels. */
  static final StoreMap<BigInteger> TOTAL_ESCROW =
      StoreMap.of(Transfers.STORE, "total/", BigInteger.class);

  /** By channel and denomination. Anyone can add to an escrow's balance, but not to this. */
  static final StoreMap<BigInteger> ESCROW =
      StoreMap.of(Transfers.STORE, "escrow/", BigInteger.class);

  static Address escrowOf(ChannelId channel) {
    return Address.ofModule(TransferPort.VERSION + "\0" + channel);
  }

  /** The trace of one of the bank's denominations. */
  static DenomTrace traceOf(StateView state, String denom) {
    if (denom.startsWith(DenomTrace.VOUCHER_PREFIX)) {
      return TRACES
          .find(state, Bytes.of(denom.substring(DenomTrace.VOUCHER_PREFIX.length())))
          .map(DenomTrace::new)
          .orElseThrow(() -> TransferErrors.DENOM_NOT_FOUND.because(denom));
    }
    DenomTrace own = new DenomTrace(denom);
    if (!own.isNative()) {
      throw TransferErrors.INVALID_DENOM.because(denom + " would be taken for a voucher's trace");
    }
    return own;
  }

  /** Takes coins that are to leave through a channel. */
  void take(Context context, ChannelId channel, DenomTrace denom, BigInteger amount, Address from) {
    Coins coins = coins(denom, amount);
    if (denom.cameThrough(channel)) {
      moveUnlessThere(context, from, Transfers.ACCOUNT, coins);
      bank.burn(context, Transfers.NAME, coins);
    } else {
      bank.move(context, from, escrowOf(channel), coins);
      count(context.state(), channel, denom, amount);
    }
  }

  /** The reverse: gives out coins that have come in through a channel, or that never left. */
  @CanIgnoreReturnValue
  Coins give(Context context, ChannelId channel, DenomTrace denom, BigInteger amount, Address to) {
    Coins coins = coins(denom, amount);
    if (denom.cameThrough(channel)) {
      register(context, denom);
      bank.mint(context, Transfers.NAME, coins);
      moveUnlessThere(context, Transfers.ACCOUNT, to, coins);
    } else {
      count(context.state(), channel, denom, amount.negate());
      bank.move(context, escrowOf(channel), to, coins);
    }
    return coins;
  }

  private void moveUnlessThere(Context context, Address from, Address to, Coins coins) {
    if (!from.equals(to)) {
      bank.move(context, from, to, coins);
    }
  }

  private void register(Context context, DenomTrace voucher) {
    Bytes hash = Bytes.of(voucher.hash());
    if (TRACES.find(context.state(), hash).isPresent()) {
      return;
    }
    TRACES.put(context.state(), hash, voucher.path());
    // ibc-go names the unit after the base, which the bank would refuse in an exported genesis.
    String base = voucher.toProto().getBase();
    Metadata.Builder metadata =
        Metadata.newBuilder()
            .setDescription("IBC token from " + voucher)
            .setBase(voucher.localDenom())
            .setDisplay(voucher.localDenom())
            .setName(voucher + " IBC token")
            .setSymbol(Ascii.toUpperCase(base.isBlank() ? voucher.path() : base));
    metadata.addDenomUnitsBuilder().setDenom(voucher.localDenom()).addAliases(voucher.path());
    if (bank.metadata(context.state(), voucher.localDenom()).isEmpty()) {
      bank.setMetadata(context.state(), metadata.build());
    }
    context.events().emit("denomination", "denom_hash", voucher.hash(), "denom", voucher);
  }

  private static void count(State state, ChannelId channel, DenomTrace denom, BigInteger change) {
    add(state, ESCROW.under(Bytes.of(channel + "/")), denom.localDenom(), change);
    add(state, TOTAL_ESCROW, denom.localDenom(), change);
  }

  private static void add(
      State state, StoreMap<BigInteger> table, String denom, BigInteger change) {
    Bytes id = Bytes.of(denom);
    BigInteger before = table.find(state, id).orElse(BigInteger.ZERO);
    BigInteger after = before.add(change);
    if (after.signum() < 0) {
      throw ErrorCode.INSUFFICIENT_FUNDS.because(
          "only " + before + denom + " has left through this channel");
    } else if (after.signum() == 0) {
      table.remove(state, id);
    } else {
      table.put(state, id, after);
    }
  }

  private static Coins coins(DenomTrace denom, BigInteger amount) {
    return TransferErrors.INVALID_DENOM.unlessValid(
        "the coin", () -> Coins.of(denom.localDenom(), amount));
  }
}
