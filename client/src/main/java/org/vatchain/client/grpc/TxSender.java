package org.vatchain.client.grpc;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import com.google.protobuf.Message;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.app.net.Busy;
import org.vatchain.app.swingset.Purchases;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.coins.PriceQuote;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.swingset.MsgSendChunk;
import org.vatchain.proto.tx.SimulateResponse;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxResponse;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgDropHistory;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.Params;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.QueryStatusResponse;

/** Signs and sends one account's transactions, in order, and follows them. Not thread-safe. */
public final class TxSender {
  private static final Pattern EXPECTED_SEQUENCE =
      Pattern.compile("account sequence mismatch, expected ([0-9]{1,18})");
  private static final Pattern SDK_WRAPPING =
      Pattern.compile("^failed to execute message; message index: 0: | with gas used: '[0-9]+'$");
  private static final int SEQUENCE_RETRIES_MAX = 10;

  /** Of each denomination. The largest transaction costs less at the default price. */
  private static final BigInteger QUOTED_FEE_MAX = BigInteger.valueOf(5_000_000);

  /** A transaction's gas, and the part of it that is to buy computrons. */
  private record Gas(long limit, long forComputrons) {}

  private final NodeClient node;
  private final TxTerms terms;
  private final TxSigner signer;
  private final GasPrices gasPrices;
  private final Params params;
  private long sequence;

  public TxSender(NodeClient node, PrivateKey key, TxTerms terms) {
    QueryStatusResponse status = node.vats().status();
    if (terms.chainId() != null && !terms.chainId().equals(status.getChainId())) {
      throw new BadInput(
          "that node's chain is " + status.getChainId() + ", not " + terms.chainId());
    }
    BaseAccount account = node.cosmos().account(key.address());
    this.node = node;
    this.terms = terms;
    this.signer = new TxSigner(key, status.getChainId(), account.getAccountNumber());
    this.gasPrices =
        requireNonNullElseGet(
            terms.gasPrices(), () -> GasPrices.parse(status.getMinimumGasPrices()));
    this.params = node.vats().params().getParams();
    this.sequence = account.getSequence();
  }

  public Address address() {
    return signer.key().address();
  }

  /** Gets a transaction into the node's mempool, and returns its hash. */
  public String broadcast(Message message) {
    for (int retries = 0; ; retries++) {
      try {
        String hash = broadcastOnce(message);
        sequence++;
        return hash;
      } catch (BadInput refusal) {
        // The account's sequence in the last block says nothing of its transactions in the mempool.
        Matcher expected = EXPECTED_SEQUENCE.matcher(String.valueOf(refusal.getMessage()));
        if (!expected.find() || retries == SEQUENCE_RETRIES_MAX) {
          throw refusal;
        }
        sequence = Long.parseLong(expected.group(1));
      }
    }
  }

  /** Sends a transaction and waits until it has succeeded in a block. */
  public TxResponse commit(Message message) {
    String hash = broadcast(message);
    TxResponse result = await(hash, "block", () -> node.cosmos().transaction(hash)).getTxResponse();
    if (result.getCode() != 0) {
      throw new BadInput(
          "transaction %s failed in block %s: %s"
              .formatted(hash, result.getHeight(), cause(result.getRawLog())));
    }
    return result;
  }

  /** Waits for the kernel to settle the action that a committed transaction queued. */
  public QueryOutcomeResponse outcomeOf(TxResponse committed) {
    String hash = committed.getTxhash();
    return await(
        hash,
        "outcome",
        () ->
            node.vats()
                .outcome(hash, 0)
                .filter(outcome -> outcome.getState() != QueryOutcomeResponse.State.PENDING));
  }

  private String broadcastOnce(Message message) {
    TxBody body = TxSigner.body(List.of(message), terms.memo());
    Gas gas = terms.gas() == null ? estimateGas(body) : new Gas(terms.gas(), 0);
    Coins fee = requireNonNullElseGet(terms.fee(), () -> feeFor(gas, message));
    TxResponse verdict =
        whenServed(() -> node.cosmos().broadcast(signer.sign(body, sequence, gas.limit, fee)));
    if (verdict.getCode() != 0) {
      throw new BadInput("refused: " + advised(cause(verdict.getRawLog())));
    }
    return verdict.getTxhash();
  }

  /** Paying a fee takes gas too, so the simulation pays a token one. */
  private Gas estimateGas(TxBody body) {
    try {
      SimulateResponse trial =
          whenServed(() -> node.cosmos().simulate(signer.sign(body, sequence, 0, priceOf(1))));
      long forComputrons =
          trial.getResult().getEventsList().stream()
              .filter(event -> event.getType().equals(Purchases.QUOTE_EVENT))
              .flatMap(event -> event.getAttributesList().stream())
              .mapToLong(gas -> requireNonNullElse(Longs.tryParse(gas.getValue()), 0L))
              .sum();
      return new Gas(adjusted(trial.getGasInfo().getGasUsed()), adjusted(forComputrons));
    } catch (BadInput refusal) {
      throw new BadInput("refused: " + cause(String.valueOf(refusal.getMessage())), refusal);
    }
  }

  private long adjusted(long gas) {
    return (long) Math.ceil((double) gas * terms.gasAdjustment());
  }

  /** A node does large work one piece at a time, and turns away what finds its line full. */
  private <T> T whenServed(Supplier<T> request) {
    return Poll.first(terms.patience(), () -> unlessBusy(() -> Optional.of(request.get())))
        .orElseGet(request);
  }

  private static <T> Optional<T> unlessBusy(Supplier<Optional<T>> request) {
    try {
      return request.get();
    } catch (BadInput refusal) {
      if (Busy.caused(refusal)) {
        return Optional.empty();
      }
      throw refusal;
    }
  }

  /** A node words a failure as the SDK does, for wallets to parse. A person needs its middle. */
  private static String cause(String log) {
    return SDK_WRAPPING.matcher(log).replaceAll("");
  }

  /** The price is the node's word, so only the user may decide to pay it. */
  private String advised(String refusal) {
    String instead = terms.fee() == null ? "" : " in place of --fees";
    return PriceQuote.find(refusal)
        .map(price -> refusal + "; to pay that, give --gas-prices " + price + instead)
        .orElse(refusal);
  }

  private Coins feeFor(Gas gas, Message message) {
    Map<String, BigInteger> amounts = new TreeMap<>(priceOf(gas.limit).amounts());
    if (givesKernelWork(message)) {
      leastFee(gas).forEach((denom, least) -> amounts.merge(denom, least, BigInteger::max));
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
  private Map<String, BigInteger> leastFee(Gas gas) {
    long actionGas = Math.max(1, params.getActionGas());
    BigInteger paidGas = BigInteger.valueOf(actionGas).add(BigInteger.valueOf(gas.forComputrons));
    return Maps.transformValues(
        Coins.parse(params.getActionFee()).amounts(),
        each -> each.multiply(paidGas).divide(BigInteger.valueOf(actionGas)));
  }

  /** Any one of the priced denominations pays, so take the first. */
  private Coins priceOf(long gas) {
    return gasPrices.feesFor(gas).amounts().entrySet().stream()
        .findFirst()
        .map(coin -> Coins.of(coin.getKey(), coin.getValue()))
        .orElse(Coins.NONE);
  }

  private static boolean givesKernelWork(Message message) {
    return message instanceof MsgCall
        || message instanceof MsgDeploy
        || message instanceof MsgUpgrade
        || message instanceof MsgTerminate
        || message instanceof MsgDropHistory
        || message instanceof MsgInstallBundle
        || message instanceof MsgSendChunk;
  }

  /** A failure here gives the hash, lest the user send again what may yet run. */
  private <T> T await(String hash, String what, Supplier<Optional<T>> probe) {
    try {
      return Poll.first(terms.patience(), () -> unlessBusy(probe))
          .orElseThrow(
              () ->
                  new LocalFault("no " + what + " came in " + terms.patience().toMillis() + " ms"));
    } catch (BadInput dropped) {
      throw new BadInput(advised(String.valueOf(dropped.getMessage())), dropped);
    } catch (LocalFault e) {
      throw new LocalFault(
          "the transaction may yet run, so follow it with \"vatd query tx " + hash + "\"", e);
    }
  }
}
