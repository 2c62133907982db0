package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryAppHashRequest;
import org.vatchain.proto.v1.QueryGrpc;

/** Pins what the host hashes. If this fails, old and new nodes would fork. */
class EncodingTest {
  @TempDir Path directory;

  @Test
  void theHostsOwnStateAndGasAreAsPinned() {
    try (TestChain chain =
        TestChain.start(directory, TestChain.CONFIG, TestChain.GENESIS.withParams(params()))) {
      MsgCall call =
          TestChain.call(TestChain.ALICE, "ask", "[\"setValue\", [\"a\", \"b\"]]")
              .addAllFunds(Coins.parse("5uist").toProto())
              .build();
      ByteString tx =
          chain.sign(
              TestChain.ALICE,
              call,
              TestChain.send(TestChain.ALICE, TestChain.BOB.address(), "1ubld"));
      List<String> seen =
          new ArrayList<>(List.of("gas " + chain.block(tx).getTxResults(0).getGasUsed()));
      chain.block();
      // The swingset store also holds the kernel's hashes, which the kernel's own tests pin.
      chain
          .abci()
          .query(QueryGrpc.getAppHashMethod(), QueryAppHashRequest.getDefaultInstance(), 0)
          .getStoresList()
          .stream()
          .filter(store -> !store.getName().equals("swingset"))
          .forEach(store -> seen.add(store.getName() + " " + store.getHash().substring(0, 16)));
      ByteString key =
          ByteString.copyFromUtf8("outcome/" + MessageContext.idOf(Hash.of(tx.toByteArray()), 0));
      for (long height = 2; height <= 3; height++) {
        seen.add(
            HexFormat.of()
                .formatHex(
                    chain
                        .abci()
                        .query("/store/swingset/key", key, height, false)
                        .getValue()
                        .toByteArray()));
      }
      assertThat(String.join("\n", seen) + "\n")
          .isEqualTo(
              """
              gas 151305
              acc 8586CDF08FD5B11B
              bank 28534FE4ADB84DB0
              gov 171A90F8641946BC
              vstorage 223B5B4D9D07FD0E
              02011433b94b70bbd434f0ad01925669bedf3469832b580674656c6c657205357569737400
              0200010301046e756c6c
              """);
    }
  }

  /** Spelt out, so that new defaults do not change the hashes. */
  private static SwingsetParams params() {
    return new SwingsetParams(
        new KernelParams(60_000_000, 8_000_000, 4, 64, 100_000_000, 5000, 1000),
        100_000,
        "1000ubld",
        false,
        List.of(),
        1000);
  }
}
