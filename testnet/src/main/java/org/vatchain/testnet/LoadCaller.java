package org.vatchain.testnet;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.RateLimiter;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryOutcomeResponse;

/**
 * One account's share of a {@link Load}. It keeps to one node, and so in order, until that fails.
 */
final class LoadCaller implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(LoadCaller.class);
  private static final Duration OUTCOME_PATIENCE = Duration.ofSeconds(20);
  private static final Duration PAUSE = Duration.ofMillis(250);

  /** A fixed limit, well above what a call takes, saves a simulation for each. */
  private static final long GAS_ABOVE_ACTION = 200_000;

  private record Sent(String hash, Stopwatch age) {}

  private final List<TestnetNode> nodes;
  private final PrivateKey key;
  private final RateLimiter pace;
  private final int awaitedMax;
  private final Deque<Sent> awaited = new ArrayDeque<>();
  private int nodeIndex;
  private volatile Load.Tally tally = new Load.Tally(0, 0, 0, 0);
  private volatile boolean stopping;

  LoadCaller(
      List<TestnetNode> nodes, int firstNode, PrivateKey key, RateLimiter pace, int awaitedMax) {
    this.nodes = nodes;
    this.nodeIndex = firstNode;
    this.key = key;
    this.pace = pace;
    this.awaitedMax = awaitedMax;
  }

  @Override
  public void run() {
    for (; !stopping || !awaited.isEmpty(); nodeIndex++) {
      try (NodeClient node = nodes.get(nodeIndex % nodes.size()).connect()) {
        callThrough(node);
      } catch (LocalFault | BadInput e) {
        log.debug("trying the next node: {}", e.getMessage());
        awaited.removeIf(LoadCaller::isOverdue);
        Uninterruptibles.sleepUninterruptibly(PAUSE);
      }
    }
  }

  void stop() {
    stopping = true;
  }

  Load.Tally tally() {
    return tally;
  }

  private void callThrough(NodeClient node) {
    long gas = node.vats().params().getParams().getActionGas() + GAS_ABOVE_ACTION;
    TxSender sender = new TxSender(node, key, TxTerms.AUTOMATIC.withGas(gas));
    Stopwatch sinceOutcomes = Stopwatch.createStarted();
    while (!stopping || !awaited.isEmpty()) {
      boolean mayCall = !stopping && awaited.size() < awaitedMax;
      if (mayCall && pace.tryAcquire(PAUSE)) {
        call(sender);
      } else {
        Uninterruptibles.sleepUninterruptibly(PAUSE);
      }
      if (sinceOutcomes.elapsed().compareTo(PAUSE) >= 0) {
        collectOutcomes(node);
        sinceOutcomes.reset().start();
      }
    }
  }

  private void call(TxSender sender) {
    try {
      awaited.add(new Sent(sender.broadcast(nextCall()), Stopwatch.createStarted()));
      count(1, 0, 0, 0);
    } catch (BadInput refusal) {
      log.debug("a call was refused: {}", refusal.getMessage());
      count(0, 0, 0, 1);
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }

  private MsgCall nextCall() {
    String self = key.address().toString();
    MsgCall.Builder call = MsgCall.newBuilder().setSender(self);
    return switch ((int) (tally.sent() % 3)) {
      case 0 -> call.setVat("counter").setMethod("increment").setArgs("[1]").build();
      case 1 -> call.setVat("java-counter").setMethod("increment").setArgs("[1]").build();
      default ->
          call.setVat("token")
              .setMethod("balance")
              .setArgs(Json.array().add(self).toString())
              .build();
    };
  }

  /** Calls settle roughly in order, so the oldest that has not is as far as it pays to look. */
  private void collectOutcomes(NodeClient node) {
    while (!awaited.isEmpty()) {
      Sent oldest = awaited.getFirst();
      QueryOutcomeResponse.State state =
          node.vats()
              .outcome(oldest.hash(), 0)
              .map(QueryOutcomeResponse::getState)
              .orElse(QueryOutcomeResponse.State.PENDING);
      if (state == QueryOutcomeResponse.State.FULFILLED) {
        count(0, 1, 0, 0);
      } else if (state == QueryOutcomeResponse.State.REJECTED) {
        count(0, 0, 1, 0);
      } else if (!isOverdue(oldest)) {
        return;
      }
      awaited.removeFirst();
    }
  }

  private static boolean isOverdue(Sent sent) {
    return sent.age().elapsed().compareTo(OUTCOME_PATIENCE) > 0;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only this caller's thread writes it.
  private void count(int sent, int fulfilled, int rejected, int refused) {
    tally = tally.plus(new Load.Tally(sent, fulfilled, rejected, refused));
  }
}
