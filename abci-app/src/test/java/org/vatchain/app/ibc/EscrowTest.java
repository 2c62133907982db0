package org.vatchain.app.ibc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import com.google.protobuf.ByteString;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.modules.ibc.IbcStore;
import org.vatchain.modules.transfer.DenomTrace;
import org.vatchain.modules.transfer.TransferData;
import org.vatchain.modules.transfer.Transfers;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.Packet;
import org.vatchain.proto.ibc.transfer.MsgTransfer;

/**
 * Coins and their vouchers travel at random over two channels between two chains, while a careless
 * relayer brings any packet, answer or timeout, early, late and again. After every step, each
 * escrow holds exactly the vouchers for it and what is under way.
 */
class EscrowTest {
  private static final int SEEDS = Integer.getInteger("vatchain.escrowSeeds", 1);
  private static final int STEPS = 100;

  @TempDir Path directory;

  private final Multiset<String> seen = TreeMultiset.create();

  @Test
  void escrowEqualsTheVouchersOutstanding() {
    for (int seed = 1; seed <= SEEDS; seed++) {
      try (Link link = Link.forTransfers(directory.resolve("seed " + seed))) {
        link.open(Transfers.NAME, ChannelEnd.Order.ORDER_UNORDERED);
        link.far.zone.deployTrader();
        Random random = new Random(seed);
        for (int step = 0; step < STEPS; step++) {
          step(link, random.nextBoolean() ? link.near : link.far, random);
          check(link, "seed " + seed + ", step " + step);
        }
        drain(link);
        check(link, "seed " + seed + ", drained");
        Stream.of(link.near, link.far)
            .flatMap(side -> side.zone.events.stream())
            .forEach(event -> seen.add(event.getType()));
      }
    }
    assertThat(seen)
        .contains("timeout_packet", "acknowledge_packet", "burn", "vat_outcome", "two hops");
  }

  private static void step(Link link, Side side, Random random) {
    List<Packet> sent = side.zone.sent;
    if (sent.isEmpty() || random.nextInt(3) == 0) {
      side.zone.attempt(ALICE, transfer(link, side, random));
      return;
    }
    Packet packet = sent.get(sent.size() - 1 - random.nextInt(Math.min(sent.size(), 4)));
    int errand = random.nextInt(4);
    Side target = errand < 2 ? link.opposite(side) : side;
    if (random.nextInt(4) > 0) {
      target.update();
    }
    target.zone.attempt(
        TestChain.AUTHORITY,
        switch (errand) {
          case 2 -> target.acknowledge(packet);
          case 3 -> target.timeOut(packet);
          default -> target.receive(packet);
        });
  }

  private static MsgTransfer transfer(Link link, Side side, Random random) {
    List<Coin> held = side.zone.chain.abci().balances(ALICE.address()).toProto();
    Coin coin = held.get(random.nextInt(held.size()));
    long most = Math.min(100, Long.parseLong(coin.getAmount()));
    MsgTransfer.Builder transfer =
        link.transfer(side, 1 + random.nextLong(most), coin.getDenom())
            .setSourceChannel("channel-" + (random.nextInt(2) + (side == link.near ? 0 : 1)))
            .setReceiver(random.nextInt(8) == 0 ? "nobody" : ALICE.address().toString())
            .setTimeoutTimestamp(link.nanosIn(random.nextInt(4) == 0 ? 8 : 3600));
    if (random.nextInt(4) == 0) {
      String method = List.of("keep", "refuse", "bounce").get(random.nextInt(3));
      transfer
          .setReceiver("trader")
          .setMemo("{\"vat\": {\"name\": \"trader\", \"method\": \"" + method + "\"}}");
    }
    return transfer.build();
  }

  private static void drain(Link link) {
    link.far.zone.rest();
    link.pass(3600);
    for (Side side : List.of(link.near, link.far)) {
      side.update();
      for (Packet packet : side.zone.sent) {
        side.zone.run(
            side.other.answers.containsKey(packet)
                ? side.acknowledge(packet)
                : side.timeOut(packet));
        assertThat(isUnsettled(side, packet)).isFalse();
      }
    }
  }

  private void check(Link link, String when) {
    for (Side side : List.of(link.near, link.far)) {
      // Both are by a channel of this side and a denomination here.
      Map<String, Long> vouchers = new TreeMap<>();
      Map<String, Long> owed = new TreeMap<>();
      for (Packet packet : side.zone.sent) {
        DenomTrace denom = TransferData.of(packet).denom();
        if (!denom.path().startsWith(ChannelId.sourceOf(packet) + "/")) {
          String key = packet.getSourceChannel() + " " + denom.localDenom();
          DenomTrace abroad = new DenomTrace(ChannelId.destinationOf(packet) + "/" + denom);
          vouchers.computeIfAbsent(key, unused -> supply(side.other, abroad.localDenom()));
          owed.merge(key, underWay(side, packet), Long::sum);
          seen.add(denom.path().contains("/") ? "two hops" : "one hop");
        }
      }
      for (Packet packet : side.other.sent) {
        String prefix = ChannelId.sourceOf(packet) + "/";
        String path = TransferData.of(packet).denom().path();
        if (path.startsWith(prefix)) {
          String denom = new DenomTrace(path.substring(prefix.length())).localDenom();
          long amount = underWay(link.opposite(side), packet);
          owed.merge(packet.getDestinationChannel() + " " + denom, amount, Long::sum);
        }
      }
      vouchers.forEach((key, supply) -> owed.merge(key, supply, Long::sum));
      owed.values().removeIf(amount -> amount == 0);
      assertThat(escrowed(side.zone)).as(when).isEqualTo(owed);
    }
  }

  private static Map<String, Long> escrowed(Zone zone) {
    Map<String, Long> held = new TreeMap<>();
    for (String channel : List.of("channel-0", "channel-1", "channel-2")) {
      zone.chain
          .abci()
          .balances(Address.ofModule("ics20-1\0transfer/" + channel))
          .amounts()
          .forEach((denom, amount) -> held.put(channel + " " + denom, amount.longValueExact()));
    }
    return held;
  }

  private static long supply(Zone zone, String denom) {
    return zone.read(Bank.SUPPLY, Bytes.of(denom)).orElse(BigInteger.ZERO).longValueExact();
  }

  /** What a packet has taken from its sender, and not given to anyone. */
  private static long underWay(Side source, Packet packet) {
    Bytes receipt = ChannelId.destinationOf(packet).key(packet.getSequence());
    ByteString answer = source.other.answers.get(packet);
    boolean credited =
        answer == null
            ? source.other.read(IbcStore.RECEIPTS, receipt).isPresent()
            : answer.toStringUtf8().equals(TransfersTest.SUCCESS);
    return !credited && isUnsettled(source, packet)
        ? TransferData.of(packet).amount().longValueExact()
        : 0;
  }

  private static boolean isUnsettled(Side source, Packet packet) {
    Bytes key = ChannelId.sourceOf(packet).key(packet.getSequence());
    return source.zone.read(IbcStore.COMMITMENTS, key).isPresent();
  }
}
