package org.vatchain.client.grpc;

import com.google.protobuf.ByteString;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.vatchain.app.net.Busy;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cosmos.coins.PriceQuote;
import org.vatchain.proto.tx.SimulateResponse;
import org.vatchain.proto.tx.TxResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/** Takes signed transactions to a node, and follows them. */
public record TxCourier(NodeClient node, TxTerms terms) {
  private static final Pattern SDK_WRAPPING =
      Pattern.compile("^failed to execute message; message index: 0: | with gas used: '[0-9]+'$");

  /** Gets a transaction into the node's mempool, and returns its hash. */
  public String broadcast(ByteString tx) {
    TxResponse verdict = whenServed(() -> node.cosmos().broadcast(tx));
    if (verdict.getCode() != 0) {
      throw new BadInput("refused: " + advised(cause(verdict.getRawLog())));
    }
    return verdict.getTxhash();
  }

  /** Waits until a transaction has succeeded in a block. */
  public TxResponse committed(String hash) {
    TxResponse result = await(hash, "block", () -> node.cosmos().transaction(hash)).getTxResponse();
    if (result.getCode() != 0) {
      throw new BadInput(
          "transaction %s failed in block %s: %s"
              .formatted(hash, result.getHeight(), cause(result.getRawLog())));
    }
    return result;
  }

  /** Waits for the kernel to settle the action of a committed transaction's first message. */
  public QueryOutcomeResponse outcomeOf(TxResponse committed, int... dispatched) {
    String hash = committed.getTxhash();
    return await(
        hash,
        "outcome",
        () ->
            node.vats()
                .outcome(hash, 0, dispatched)
                .filter(outcome -> outcome.getState() != QueryOutcomeResponse.State.PENDING));
  }

  SimulateResponse simulate(ByteString tx) {
    try {
      return whenServed(() -> node.cosmos().simulate(tx));
    } catch (BadInput refusal) {
      throw new BadInput("refused: " + cause(String.valueOf(refusal.getMessage())), refusal);
    }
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
