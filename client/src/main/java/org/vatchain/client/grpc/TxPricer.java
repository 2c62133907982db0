package org.vatchain.client.grpc;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.app.release.Release;
import org.vatchain.app.swingset.Admission;
import org.vatchain.app.swingset.Purchases;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.cosmos.tx.TxRules;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.authz.MsgExec;
import org.vatchain.proto.gov.MsgSubmitProposal;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.SimulateResponse;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.v1.Params;
import org.vatchain.proto.v1.QueryStatusResponse;

/** Finds the gas and the fee of a transaction. It needs no key. */
public final class TxPricer {
  private static final Pattern EXPECTED_SEQUENCE =
      Pattern.compile("account sequence mismatch, expected ([0-9]{1,18})");
  private static final int SEQUENCE_RETRIES_MAX = 10;

  /** Of each denomination. The largest transaction costs less at the default price. */
  private static final BigInteger QUOTED_FEE_MAX = BigInteger.valueOf(5_000_000);

  /** A transaction's gas, and the part of it that is to buy computrons. */
  private record Gas(long limit, long forComputrons) {}

  private final TxCourier courier;
  private final TxTerms terms;
  private final String chainId;
  private final GasPrices gasPrices;
  private final Params params;

  public TxPricer(NodeClient node, TxTerms terms) {
    QueryStatusResponse status = node.vats().requireChain(terms.chainId());
    this.courier = new TxCourier(node, terms);
    this.terms = terms;
    this.chainId = status.getChainId();
    this.gasPrices =
        requireNonNullElseGet(
            terms.gasPrices(), () -> GasPrices.parse(status.getMinimumGasPrices()));
    this.params = node.vats().params().getParams();
  }

  /** A transaction for others to sign. Only with a gas limit need its signer have an account. */
  public TxDraft draft(
      List<? extends Message> messages, Address signer, Supplier<Optional<MultisigKey>> key) {
    TxRules rules = Release.CURRENT.describe().txRules();
    TxBody body = TxSigner.body(messages, terms.memo());
    long first = terms.gas() == null ? courier.node().cosmos().account(signer).getSequence() : 0;
    Fee fee =
        withSequence(
            first,
            sequence ->
                feeOf(
                    messages,
                    trial ->
                        TxDraft.unsigned(rules, body, trial)
                            .forSimulation(key.get(), sequence)
                            .encoded()));
    return TxDraft.unsigned(rules, body, fee);
  }

  /** The account's sequence in the last block says nothing of its transactions in the mempool. */
  static <T> T withSequence(long first, LongFunction<T> attempt) {
    long sequence = first;
    for (int retries = 0; ; retries++) {
      try {
        return attempt.apply(sequence);
      } catch (BadInput refusal) {
        Matcher expected = EXPECTED_SEQUENCE.matcher(String.valueOf(refusal.getMessage()));
        if (!expected.find() || retries == SEQUENCE_RETRIES_MAX) {
          throw refusal;
        }
        sequence = Long.parseLong(expected.group(1));
      }
    }
  }

  String chainId() {
    return chainId;
  }

  /** {@code trial} gives the transaction with a fee, for a simulation. */
  Fee feeOf(List<? extends Message> messages, Function<Fee, ByteString> trial) {
    Gas gas = terms.gas() == null ? estimateGas(trial) : new Gas(terms.gas(), 0);
    return fee(gas.limit, requireNonNullElseGet(terms.fee(), () -> coinsFor(gas, messages)));
  }

  private Fee fee(long gas, Coins coins) {
    return TxSigner.fee(gas, coins).toBuilder()
        .setGranter(Objects.toString(terms.feeGranter(), ""))
        .build();
  }

  /** Paying a fee takes gas too, so the simulation pays a token one. */
  private Gas estimateGas(Function<Fee, ByteString> withFee) {
    SimulateResponse trial = courier.simulate(withFee.apply(fee(0, priceOf(1))));
    long forComputrons =
        trial.getResult().getEventsList().stream()
            .filter(event -> event.getType().equals(Purchases.QUOTE_EVENT))
            .flatMap(event -> event.getAttributesList().stream())
            .mapToLong(gas -> requireNonNullElse(Longs.tryParse(gas.getValue()), 0L))
            .sum();
    return new Gas(adjusted(trial.getGasInfo().getGasUsed()), adjusted(forComputrons));
  }

  private long adjusted(long gas) {
    return (long) Math.ceil((double) gas * terms.gasAdjustment());
  }

  private Coins coinsFor(Gas gas, List<? extends Message> messages) {
    Map<String, BigInteger> amounts = new TreeMap<>(priceOf(gas.limit).amounts());
    long actions = actionsIn(messages);
    if (actions > 0) {
      leastFee(gas, actions)
          .forEach((denom, least) -> amounts.merge(denom, least, BigInteger::max));
    }
    Coins fee = new Coins(ImmutableSortedMap.copyOf(amounts));
    // The node named the gas, the price or the fee for vat work, and may have lied.
    if (amounts.values().stream().anyMatch(amount -> amount.compareTo(QUOTED_FEE_MAX) > 0)) {
      throw new BadInput(
          "the fee would be "
              + fee
              + ", and over "
              + QUOTED_FEE_MAX
              + " is paid only if --fees says so");
    }
    return fee;
  }

  /** Gas buys computrons only at the chain's price. */
  private Map<String, BigInteger> leastFee(Gas gas, long actions) {
    BigInteger actionGas = BigInteger.valueOf(Math.max(1, params.getActionGas()));
    BigInteger paidGas =
        actionGas.multiply(BigInteger.valueOf(actions)).add(BigInteger.valueOf(gas.forComputrons));
    return Maps.transformValues(
        Coins.parse(params.getActionFee()).amounts(),
        each -> each.multiply(paidGas).divide(actionGas));
  }

  /** Any one of the priced denominations pays, so take the first. */
  private Coins priceOf(long gas) {
    return gasPrices.feesFor(gas).amounts().entrySet().stream()
        .findFirst()
        .map(coin -> Coins.of(coin.getKey(), coin.getValue()))
        .orElse(Coins.NONE);
  }

  /** Loading every module's rules takes a while, and only messages within messages need them. */
  private static long actionsIn(List<? extends Message> messages) {
    if (messages.stream()
        .noneMatch(message -> message instanceof MsgExec || message instanceof MsgSubmitProposal)) {
      return messages.stream().filter(Admission::isAction).count();
    }
    TxRules rules = Release.CURRENT.describe().txRules();
    return Admission.actionCount(
        TxDraft.unsigned(rules, TxSigner.body(messages, ""), Fee.getDefaultInstance()).decoded());
  }
}
