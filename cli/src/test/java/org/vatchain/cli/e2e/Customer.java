package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.testnet.TestnetNode;

/**
 * Raises a counter by one, again and again, through any node that answers. Each call is signed
 * once. A mempool dies with its node, so the same bytes are sent again until they have an outcome.
 */
final class Customer implements Callable<List<Long>> {
  private static final int CALLS_IN_FLIGHT = 4;
  private static final long GAS = 5_000_000;
  private static final Coins FEE = Coins.parse("1000000" + DemoChain.DENOM);
  private static final Duration PAUSE = Duration.ofMillis(400);

  private final List<TestnetNode> nodes;
  private final List<NodeClient> clients;
  private final TxSigner signer;
  private final String vat;
  private final Random random;
  private final Deque<ByteString> inFlight = new ArrayDeque<>();
  private final List<Long> counts = new ArrayList<>();
  private volatile boolean stopping;

  /** The clients are those of the nodes, in order, and the account has sent nothing yet. */
  Customer(
      List<TestnetNode> nodes, List<NodeClient> clients, TxSigner signer, String vat, long seed) {
    this.nodes = nodes;
    this.clients = clients;
    this.signer = signer;
    this.vat = vat;
    random = new Random(seed);
  }

  String vat() {
    return vat;
  }

  /** Signs no more calls, and ends once all that it signed are answered. */
  void stop() {
    stopping = true;
  }

  /** Returns the count that each call was answered with. */
  @Override
  public List<Long> call() throws InterruptedException {
    while (!stopping || !inFlight.isEmpty()) {
      while (!stopping && inFlight.size() < CALLS_IN_FLIGHT) {
        inFlight.add(sign(counts.size() + inFlight.size()));
      }
      int chosen = random.nextInt(nodes.size());
      inFlight.forEach(tx -> send(nodes.get(chosen), tx));
      Thread.sleep(PAUSE.toMillis());
      collect(clients.get(chosen));
    }
    return counts;
  }

  private ByteString sign(int sequence) {
    MsgCall.Builder call = MsgCall.newBuilder().setSender(signer.key().address().toString());
    call.setVat(vat).setMethod("increment").setArgs("[1]");
    return signer.sign(TxSigner.body(List.of(call.build()), ""), sequence, TxSigner.fee(GAS, FEE));
  }

  private static void send(TestnetNode node, ByteString tx) {
    try {
      node.rpc().get("broadcast_tx_sync?tx=0x" + HexFormat.of().formatHex(tx.toByteArray()));
    } catch (LocalFault downOrHasItAlready) {
      // It is sent again in any case.
    }
  }

  private void collect(NodeClient client) {
    try {
      while (!inFlight.isEmpty()) {
        Optional<QueryOutcomeResponse> outcome =
            client
                .vats()
                .outcome(Hash.of(inFlight.getFirst().toByteArray()).hex(), 0)
                .filter(found -> found.getState() != QueryOutcomeResponse.State.PENDING);
        if (outcome.isEmpty()) {
          return;
        }
        assertThat(outcome.get().getState())
            .as(outcome.get().getResult())
            .isEqualTo(QueryOutcomeResponse.State.FULFILLED);
        counts.add(Long.parseLong(outcome.get().getResult()));
        inFlight.removeFirst();
      }
    } catch (LocalFault | BadInput down) {
      // Another node is asked next time.
    }
  }
}
