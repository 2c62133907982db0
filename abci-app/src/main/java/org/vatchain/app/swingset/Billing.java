package org.vatchain.app.swingset;

import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.BillingAccount;
import org.vatchain.kernel.api.Report;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.v1.MsgFund;
import org.vatchain.proto.v1.MsgFundResponse;
import org.vatchain.proto.v1.VatFunds;

/**
 * The host's side of vats' bills. The kernel keeps the accounts, in computrons. These are bought
 * with coins that go where fees go, and never with those that a vat holds for its users.
 */
record Billing(Bank bank) {
  /** By the name of a deployed vat, as the kernel last reported it. */
  static final StoreMap<BillingAccount> ACCOUNTS =
      StoreMap.of(Mirror.STORE, "account/", BillingAccount.class);

  /** By {@link Mirror#id}, the account of each living vat that is not exempt. */
  private static final StoreMap<String> PAYERS = StoreMap.of(Mirror.STORE, "payer/", String.class);

  void addTo(Registry registry) {
    registry.message(
        MessageType.of(MsgFund.getDefaultInstance(), "vatchain/Fund", "sender", this::fund));
    registry.post(new Purchases());
  }

  /** Takes in what a kernel step reported of accounts, and tells their owners of a change. */
  static void follow(Context context, Report report) {
    State state = context.state();
    if (report instanceof Report.Billed vat) {
      PAYERS.put(state, Mirror.id(vat.id()), vat.payer());
    } else if (report instanceof Report.VatEnded vat) {
      PAYERS.remove(state, Mirror.id(vat.id()));
    } else if (report instanceof Report.AccountChanged changed) {
      record(context, changed.vat(), changed.account());
    }
  }

  /** Tells the kernel the rent that is due from now on. */
  static void postRent(Context context, SwingsetParams params) {
    context.post(new Action.SetRent(params.rates().rentComputrons()));
  }

  /** The account of a living vat, by name or id. */
  static Optional<String> payerOf(StateView state, String vat) {
    return VatName.vatOf(state, vat).flatMap(id -> PAYERS.find(state, Mirror.id(id)));
  }

  /** Refuses a call that would only wait. */
  static void requireAwake(StateView state, String vat) {
    Optional<BillingAccount> paused =
        ACCOUNTS.find(state, Bytes.of(vat)).filter(BillingAccount::isPaused);
    if (paused.isPresent() && payerOf(state, vat).isPresent()) {
      throw ErrorCode.INSUFFICIENT_FUNDS.because(
          "the vat "
              + vat
              + " is paused until someone funds it with more than "
              + Prices.of(state).worth(-paused.get().spendable()));
    }
  }

  /** Takes the coins, and gives the action that credits an account with what they buy. */
  Action.Fund buy(Context context, Address from, String payer, Coins coins) {
    Prices prices = Prices.of(context.state());
    if (!coins.amounts().keySet().equals(prices.actionFee().amounts().keySet())) {
      throw ErrorCode.INVALID_COINS.because(
          "a vat is funded in the denominations of the action fee, which is "
              + (prices.isFree() ? "nothing" : prices.actionFee()));
    }
    long computrons = prices.boughtBy(coins);
    BillingAccount account = ACCOUNTS.get(context.state(), Bytes.of(payer));
    if (!prices.isFree()
        && computrons >= BillingAccount.CREDIT_MAX - Math.max(0, account.credit())) {
      throw ErrorCode.INVALID_COINS.because(
          "a vat's funds are at most " + prices.worth(BillingAccount.CREDIT_MAX));
    }
    bank.move(context, from, Bank.FEE_COLLECTOR, coins);
    context.events().emit("vat_fund", "vat", payer, "amount", coins);
    // So that a call right behind this finds the vat awake.
    record(context, payer, account.funded(computrons));
    return new Action.Fund(payer, computrons);
  }

  static VatFunds describe(StateView state, String payer) {
    SwingsetParams params = SwingsetParams.CURRENT.get(state);
    Prices prices = Prices.of(params);
    BillingAccount stored = ACCOUNTS.get(state, Bytes.of(payer));
    long now = Math.floorDiv(ChainState.LAST_BLOCK.get(state).timeMillis(), 1000);
    BillingAccount account =
        stored.at(Math.max(now, stored.seconds()), params.rates().rentComputrons());
    VatFunds.Builder funds =
        VatFunds.newBuilder()
            .setPayer(payer)
            .setStanding(VatFunds.Standing.valueOf(account.standing().name()))
            .setLeft(prices.worth(Math.max(0, account.spendable())))
            .setOwed(prices.worth(Math.max(0, -account.spendable())))
            .setBytes(account.bytes())
            .setRentPerDay(prices.worth(account.rentPerDay()))
            .setReserve(prices.worth(account.reserve()))
            .setPaidForWork(prices.worth(account.paidForWork()))
            .setPaidForRent(prices.worth(account.paidForRent()));
    account.secondsLeft().ifPresent(funds::setSecondsLeft);
    return funds.build();
  }

  private MsgFundResponse fund(MsgFund message, MessageContext context) {
    Coins coins =
        ErrorCode.INVALID_COINS.unlessValid(
            "amount", () -> Coins.fromProto(message.getAmountList()));
    String vat = MessageFields.name("vat", message.getVat());
    if (Mirror.findVat(context.state(), vat).isEmpty()) {
      throw ErrorCode.NOT_FOUND.because("there is no vat " + Text.quote(vat));
    }
    String payer =
        payerOf(context.state(), vat)
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_REQUEST.because("the vat " + vat + " is exempt from bills"));
    context.post(buy(context, context.signer(), payer, coins));
    return MsgFundResponse.getDefaultInstance();
  }

  private static void record(Context context, String name, BillingAccount account) {
    State state = context.state();
    BillingAccount.Standing before =
        ACCOUNTS
            .find(state, Bytes.of(name))
            .map(BillingAccount::standing)
            .orElse(BillingAccount.Standing.FUNDED);
    BillingAccount.Standing now = account.standing();
    ACCOUNTS.put(state, Bytes.of(name), account);
    if (before == BillingAccount.Standing.PAUSED && now != before) {
      announce(context, "vat_resumed", name, account);
    }
    if (now != before && now != BillingAccount.Standing.FUNDED) {
      announce(
          context,
          now == BillingAccount.Standing.LOW ? "vat_funds_low" : "vat_paused",
          name,
          account);
    }
  }

  private static void announce(Context context, String event, String name, BillingAccount account) {
    State state = context.state();
    String owner = VatName.find(state, name).map(VatName::owner).map(Address::toString).orElse("");
    String amount = Prices.of(state).worth(Math.abs(account.spendable()));
    context
        .events()
        .emit(event, "vat", name, "owner", owner, account.isPaused() ? "owed" : "left", amount);
  }
}
