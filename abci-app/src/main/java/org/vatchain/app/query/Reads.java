package org.vatchain.app.query;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.Retention;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.swingset.CheckedCall;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.TrialResult;
import org.vatchain.kernel.api.TrialResult.Verdict;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.QueryCallRequest;
import org.vatchain.proto.v1.QueryCallResponse;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.worker.protocol.Trial;

/** Runs calls on copies of vats: for {@code vatchain.v1.Query/Call}, and for a simulation. */
final class Reads {
  private static final Logger LOG = LoggerFactory.getLogger(Reads.class);
  private static final int ERROR_CHARS_MAX = 2000;

  private final Chain chain;
  private final ReadTurns turns;
  private final long computronsMax;

  Reads(Chain chain, AppConfig config) {
    this.chain = chain;
    turns = new ReadTurns(config.readsAtOnce());
    computronsMax = config.get(AppConfig.READ_COMPUTRONS);
  }

  void addTo(QueryRouter routes) {
    routes.addWaiting(
        QueryGrpc.getCallMethod(),
        List.of("/vatchain/v1/call/{vat}/{method}", "POST /vatchain/v1/call"),
        // The latest height is chosen only after the wait, so a copy need not go back.
        (request, context) -> turns.take(request.getVat(), () -> read(request, context.state())));
  }

  /** How many of a listener's threads may be running a copy, or waiting to. */
  int threadsMax() {
    return turns.inLineMax();
  }

  /**
   * Tries a transaction's calls at the latest height, and gives the computrons of the dearest. It
   * fails with a status for a call that could never succeed.
   */
  long dearestCall(Transaction.Decoded tx) {
    Map<String, List<Transaction.Signed>> callsByVat = new LinkedHashMap<>();
    tx.allMessages()
        .forEach(
            signed -> {
              if (signed.message() instanceof MsgCall call) {
                callsByVat.computeIfAbsent(call.getVat(), unused -> new ArrayList<>()).add(signed);
              }
            });
    // The copy has the old code, so a call that fails there may be meant for the new.
    boolean upgrades = tx.allMessages().anyMatch(signed -> signed.message() instanceof MsgUpgrade);
    Stopwatch running = Stopwatch.createStarted();
    long dearest = 0;
    for (Map.Entry<String, List<Transaction.Signed>> calls : callsByVat.entrySet()) {
      if (running.elapsed().compareTo(Trial.PATIENCE) > 0) {
        throw tooMuchToSimulate();
      }
      for (TrialResult result : turns.take(calls.getKey(), () -> simulate(calls.getValue()))) {
        if (!upgrades) {
          requireHope(calls.getKey(), result);
        }
        dearest = Math.max(dearest, result.computrons());
      }
    }
    return dearest;
  }

  private QueryCallResponse read(QueryCallRequest request, StoreView state) {
    Retention.requireUnretired(state.retained(), state.height(), "call a vat at");
    MsgCall message =
        MsgCall.newBuilder()
            .setVat(request.getVat())
            .setMethod(request.getMethod())
            .setArgs(request.getArgs())
            .build();
    String sender =
        request.getSender().isEmpty() ? "" : Address.parse(request.getSender()).toString();
    Action.Call call =
        CheckedCall.of(message, state).toAction("", sender, ChainState.LAST_BLOCK.get(state));
    TrialResult result = run(state, List.of(call), computronsMax).get(0);
    if (result.verdict() == Verdict.UNANSWERED) {
      throw Status.FAILED_PRECONDITION
          .withDescription(
              "the method %s did not answer at once: it needs another vat or the host, and so a transaction"
                  .formatted(Text.quote(request.getMethod())))
          .asRuntimeException();
    }
    return QueryCallResponse.newBuilder()
        .setState(
            result.verdict() == Verdict.FULFILLED
                ? QueryOutcomeResponse.State.FULFILLED
                : QueryOutcomeResponse.State.REJECTED)
        .setResult(result.result())
        .setComputrons(result.computrons())
        .addAllErrors(
            Lists.transform(
                result.errors(), line -> Text.escape(Text.shorten(line, ERROR_CHARS_MAX))))
        .build();
  }

  private List<TrialResult> simulate(List<Transaction.Signed> messages) {
    try (StoreView state = chain.view(0)) {
      List<Action.Call> calls =
          messages.stream()
              .map(
                  signed ->
                      CheckedCall.of((MsgCall) signed.message(), state)
                          .toAction(
                              "", signed.signer().toString(), ChainState.LAST_BLOCK.get(state)))
              .toList();
      List<TrialResult> results =
          run(state, calls, SwingsetParams.CURRENT.get(state).kernel().deliveryComputronsMax());
      if (results.size() < calls.size()) {
        throw tooMuchToSimulate();
      }
      return results;
    }
  }

  private List<TrialResult> run(StoreView state, List<Action.Call> calls, long limit) {
    Mirror.KernelState kernel = Mirror.KERNEL.get(state);
    try {
      return chain.trials().run(kernel.step(), kernel.hash(), calls, limit);
    } catch (LocalFault e) {
      // The cause names this node's files and workers, which are no client's business.
      String vat = Text.quote(calls.get(0).vat());
      LOG.warn("no copy of the vat {} at height {}: {}", vat, state.height(), e.getMessage());
      throw Status.UNAVAILABLE
          .withDescription("no copy of the vat " + vat + " can be had now; the node's log says why")
          .asRuntimeException();
    }
  }

  /** Any other rejection may depend on a transaction that is still to run. */
  private static void requireHope(String vat, TrialResult result) {
    if (result.verdict() == Verdict.NO_SUCH_METHOD
        || result.verdict() == Verdict.OUT_OF_COMPUTRONS) {
      String place = result.errors().isEmpty() ? "" : "; " + Iterables.getLast(result.errors());
      throw Status.UNKNOWN
          .withDescription(
              Text.escape(
                  "the call to "
                      + Text.quote(vat)
                      + " would be rejected: "
                      + result.result()
                      + place))
          .asRuntimeException();
    }
  }

  private static BadInput tooMuchToSimulate() {
    return new BadInput(
        "the calls take too much time or memory to simulate; send fewer, or give the gas yourself");
  }
}
