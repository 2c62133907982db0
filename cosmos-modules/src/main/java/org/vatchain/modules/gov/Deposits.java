package org.vatchain.modules.gov;

import com.google.protobuf.Duration;
import com.google.protobuf.util.Timestamps;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.distribution.CommunityPool;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.gov.Deposit;
import org.vatchain.proto.gov.Params;
import org.vatchain.proto.gov.Proposal;
import org.vatchain.proto.gov.ProposalStatus;

/** The coins that are put up for proposals. Gov's account holds them. */
record Deposits(Bank bank, CommunityPool communityPool) {
  /** By the proposal's id, and then the depositor behind its length. */
  static final StoreMap<Deposit> ALL =
      StoreMap.ofProto(Proposals.STORE, "deposit/", Deposit.getDefaultInstance());

  private static final Address COMMUNITY_POOL = Address.ofModule("distribution");

  /** One block refunds them all. A deposit that begins the voting is taken even so. */
  private static final int DEPOSITORS_MAX = 1000;

  static int depositorCount(StateView state, long proposal) {
    return of(proposal).ids(state, DEPOSITORS_MAX).size();
  }

  static StoreMap<Deposit> of(long proposal) {
    return ALL.under(StoreMap.id(proposal));
  }

  /** Refuses a proposal's first deposit if that is too small a part of what it needs. */
  static void checkInitial(Params params, Coins amount, boolean expedited) {
    Dec ratio = Dec.parse(params.getMinInitialDepositRatio());
    Coins needed = share(GovParams.minDeposit(params, expedited), ratio, Dec::rounded);
    if (!amount.covers(needed)) {
      throw GovErrors.DEPOSIT_TOO_SMALL.because("was (" + amount + "), need (" + needed + ")");
    }
    checkDenoms(params, amount);
  }

  /** Gives whether it has begun the voting period. */
  boolean add(MessageContext context, long id, Coins amount) {
    State state = context.state();
    Proposal before = Proposals.named(state, id);
    if (!Proposals.isOpen(before)) {
      throw GovErrors.INACTIVE.because("proposal " + id + " has ended");
    }
    Params params = GovParams.of(state);
    Coins needed = GovParams.minDeposit(params, before.getExpedited());
    checkDenoms(params, amount);
    checkSize(amount, needed, Dec.parse(params.getMinDepositRatio()));
    bank.transfer(context, context.signer(), GovModule.ACCOUNT, amount);

    Coins total = sum(before.getTotalDepositList(), amount);
    Proposal.Builder after =
        before.toBuilder().clearTotalDeposit().addAllTotalDeposit(total.toProto());
    boolean begins = !Proposals.isInVoting(before) && total.covers(needed);
    if (begins) {
      Duration period =
          before.getExpedited() ? params.getExpeditedVotingPeriod() : params.getVotingPeriod();
      after
          .setStatus(ProposalStatus.PROPOSAL_STATUS_VOTING_PERIOD)
          .setVotingStartTime(context.now())
          .setVotingEndTime(Timestamps.add(context.now(), period));
    }
    Proposals.replace(state, before, after.build());

    Bytes depositor = context.signer().lengthPrefixed();
    List<Coin> earlier =
        of(id).find(state, depositor).map(Deposit::getAmountList).orElse(List.of());
    ErrorCode.INVALID_REQUEST.refuseIf(
        earlier.isEmpty() && !begins && depositorCount(state, id) == DEPOSITORS_MAX,
        "a proposal has at most "
            + DEPOSITORS_MAX
            + " depositors, besides one who begins its voting");
    of(id)
        .put(
            state,
            depositor,
            Deposit.newBuilder()
                .setProposalId(id)
                .setDepositor(context.signer().toString())
                .addAllAmount(sum(earlier, amount).toProto())
                .build());
    context
        .events()
        .emit(
            "proposal_deposit", "depositor", context.signer(), "amount", amount, "proposal_id", id);
    return begins;
  }

  void refund(Context context, long id) {
    take(context, id)
        .forEach((depositor, coins) -> bank.transfer(context, GovModule.ACCOUNT, depositor, coins));
  }

  void burn(Context context, long id) {
    bank.burn(
        context,
        GovModule.NAME,
        take(context, id).values().stream().reduce(Coins.NONE, Coins::plus));
  }

  /** Refunds the deposits of a proposal that is cancelled, less the charge for that. */
  void refundLessCharge(Context context, long id) {
    Params params = GovParams.of(context.state());
    Dec ratio = Dec.parse(params.getProposalCancelRatio());
    Coins charges = Coins.NONE;
    for (Map.Entry<Address, Coins> deposit : take(context, id).entrySet()) {
      Coins charge = share(deposit.getValue(), ratio, Dec::truncated);
      bank.move(context, GovModule.ACCOUNT, deposit.getKey(), deposit.getValue().minus(charge));
      charges = charges.plus(charge);
    }
    String destination = params.getProposalCancelDest();
    if (charges.isEmpty()) {
      return;
    } else if (destination.isEmpty()) {
      bank.burn(context, GovModule.NAME, charges);
    } else if (Address.parse(destination).equals(COMMUNITY_POOL)) {
      communityPool.fund(context, GovModule.ACCOUNT, charges);
    } else {
      bank.pay(context, GovModule.ACCOUNT, Address.parse(destination), charges);
    }
  }

  /**
   * Removes a proposal's deposits, and gives as much of each as is still there. A proposal that
   * passed may have spent from gov's account, and that must not stop the chain.
   */
  private Map<Address, Coins> take(Context context, long id) {
    State state = context.state();
    Map<String, BigInteger> held = new TreeMap<>();
    Map<Address, Coins> taken = new LinkedHashMap<>();
    for (Bytes depositor : of(id).allIds(state)) {
      Coins there = Coins.NONE;
      for (Coin coin : of(id).get(state, depositor).getAmountList()) {
        String denom = coin.getDenom();
        BigInteger left =
            held.computeIfAbsent(denom, unused -> bank.balance(state, GovModule.ACCOUNT, denom));
        BigInteger amount = left.min(Coins.parseAmount(coin.getAmount()));
        held.put(denom, left.subtract(amount));
        there = there.plus(Coins.of(denom, amount));
      }
      taken.put(Address.atStartOf(depositor), there);
      of(id).remove(state, depositor);
    }
    return taken;
  }

  private static void checkDenoms(Params params, Coins amount) {
    Set<String> accepted = GovParams.minDeposit(params, false).amounts().keySet();
    if (!accepted.containsAll(amount.amounts().keySet())) {
      throw GovErrors.INVALID_DENOM.because(
          "deposited " + amount + ", but gov accepts only the following denom(s): " + accepted);
    }
  }

  private static void checkSize(Coins amount, Coins needed, Dec ratio) {
    Coins least = share(needed, ratio, Dec::truncated);
    if (ratio.signum() > 0
        && needed.amounts().keySet().stream()
            .filter(amount.amounts()::containsKey)
            .allMatch(denom -> amount.amountOf(denom).compareTo(least.amountOf(denom)) < 0)) {
      throw GovErrors.DEPOSIT_TOO_SMALL.because(
          "received a deposit of "
              + (amount.isEmpty() ? "nothing" : amount)
              + " but need at least one of the following: "
              + least);
    }
  }

  private static Coins sum(List<Coin> earlier, Coins more) {
    return ErrorCode.INVALID_COINS.unlessValid(
        "the deposits", () -> Coins.fromProto(earlier).plus(more));
  }

  private static Coins share(Coins coins, Dec ratio, Function<Dec, BigInteger> rounding) {
    return coins.amounts().entrySet().stream()
        .map(coin -> Coins.of(coin.getKey(), rounding.apply(ratio.times(coin.getValue()))))
        .reduce(Coins.NONE, Coins::plus);
  }
}
