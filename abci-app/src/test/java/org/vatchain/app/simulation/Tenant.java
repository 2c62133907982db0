package org.vatchain.app.simulation;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Random;
import org.vatchain.app.swingset.Careless;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgFund;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgUpgrade;

/** A stranger who deploys two careless vats, and now and then funds, upgrades or ends them. */
record Tenant(Random random) {
  private static final List<String> NAMES = List.of("first", "second");
  private static final List<String> VICES =
      List.of(
          "loops",
          "pingPong",
          "doubling",
          "timers",
          "polling",
          "vatstore",
          "storage",
          "events",
          "children");

  /** Enough for a start and a few blocks, and paid for with nothing over. */
  private static final long GAS = 1_800_000;

  private static final Coins FEE = Coins.parse("18000ubld");
  private static final String SENDER = TestChain.BOB.address().toString();

  ByteString transaction(long height) {
    return new TxSigner(TestChain.BOB, TestChain.CHAIN_ID, 2)
        .sign(TxSigner.body(messages(height), ""), height - 1, TxSigner.fee(GAS, FEE));
  }

  private List<Message> messages(long height) {
    if (height == 1) {
      return Lists.transform(NAMES, Tenant::deploy);
    }
    String name = NAMES.get(random.nextInt(NAMES.size()));
    String vice = VICES.get(random.nextInt(VICES.size()));
    return List.of(
        switch (random.nextInt(12)) {
          case 0, 1, 2, 3 ->
              MsgFund.newBuilder()
                  .setSender(SENDER)
                  .setVat(name)
                  .addAllAmount(Coins.parse(1 + random.nextInt(15_000) + "ubld").toProto())
                  .build();
          case 4 ->
              MsgUpgrade.newBuilder()
                  .setSender(SENDER)
                  .setVat(name)
                  .setBundleId("careless")
                  .setParameters(deploy(name).getParameters())
                  .build();
          case 5 ->
              random.nextBoolean()
                  ? MsgTerminate.newBuilder().setSender(SENDER).setVat(name).build()
                  : deploy(name);
          default ->
              TestChain.call(TestChain.BOB, "begin", "[\"" + vice + "\", \"second\"]")
                  .setVat(name)
                  .build();
        });
  }

  private static MsgDeploy deploy(String name) {
    return Careless.deployment(TestChain.BOB.address(), name, "careless");
  }
}
