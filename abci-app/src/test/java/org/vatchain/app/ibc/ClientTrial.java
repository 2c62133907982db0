package org.vatchain.app.ibc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.proof.Ics23;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.ibc.client.MsgUpgradeClient;
import org.vatchain.proto.ibc.commitment.MerkleProof;
import org.vatchain.proto.ibc.tendermint.ClientState;
import org.vatchain.proto.ibc.tendermint.Fraction;
import org.vatchain.proto.ibc.tendermint.Misbehaviour;

/**
 * The messages of one client's life, drawn by chance: validators change, heights are skipped, votes
 * are missing, clocks are off by a millisecond either way, and blocks conflict.
 */
final class ClientTrial {
  static final String CLIENT = "07-tendermint-0";

  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final long TRUSTING_SECONDS = 200;
  private static final long FIRST_HEIGHT = 10;

  /** A block that was offered, and the validators that it announced. */
  private record Offered(Header header, Committee next) {}

  private final List<Desk.Step> steps = new ArrayList<>();
  private final List<Offered> offered = new ArrayList<>();
  private final Random random;
  private Instant now = START;

  private ClientTrial(long seed) {
    random = new Random(seed);
  }

  static List<Desk.Step> draw(long seed) {
    ClientTrial trial = new ClientTrial(seed);
    if (trial.random.nextInt(10) == 0) {
      trial.upgrade();
    } else {
      trial.create(trial.anyHash());
    }
    for (int i = 0; i < 4; i++) {
      trial.update();
    }
    return trial.steps;
  }

  @CanIgnoreReturnValue
  private ClientState create(ByteString appHash) {
    Committee first = committee();
    Header header = first.block("far-1", FIRST_HEIGHT, START, appHash).build();
    ClientState.Builder terms = Clients.terms(header, TRUSTING_SECONDS);
    terms.getTrustLevelBuilder().setNumerator(rarely() ? random.nextInt(5) : 1);
    offered.add(new Offered(header, first));
    steps.add(new Desk.Step(now, Clients.create(terms, header)));
    return terms.build();
  }

  private void update() {
    Message shown = header();
    if (random.nextInt(5) == 0) {
      shown =
          Misbehaviour.newBuilder()
              .setClientId(CLIENT)
              .setHeader1((org.vatchain.proto.ibc.tendermint.Header) shown)
              .setHeader2(header())
              .build();
    }
    steps.add(new Desk.Step(now, Clients.update(CLIENT, shown)));
  }

  private org.vatchain.proto.ibc.tendermint.Header header() {
    Offered trusted = offered.get(random.nextBoolean() ? 0 : random.nextInt(offered.size()));
    long height = trusted.header().getHeight() + (rarely() ? 0 : 1 + random.nextInt(4));
    Instant time = START.plusSeconds(10 * (height - FIRST_HEIGHT + (rarely() ? -2 : 0)));
    Committee signers = random.nextInt(3) == 0 ? committee() : trusted.next();
    Committee next = rarely() ? committee() : signers;
    Header header =
        signers
            .block(
                random.nextInt(50) == 0 ? "other-1" : trusted.header().getChainId(),
                height,
                time,
                random.nextInt(3) == 0 ? anyHash() : CometBytes.bytesOf(Hash.ZERO))
            .setNextValidatorsHash(next.voters().hash())
            .build();
    offered.add(new Offered(header, next));
    int millis = random.nextInt(3) - 1;
    if (rarely()) {
      now = Comparators.max(now, START.plusSeconds(TRUSTING_SECONDS).plusMillis(millis));
    } else {
      now =
          Comparators.max(
              now, rarely() ? time.minusSeconds(Clients.DRIFT_SECONDS).plusMillis(millis) : time);
    }
    return signers
        .sign(header, () -> !rarely())
        .setTrustedHeight(Clients.heightOf(trusted.header()))
        .setTrustedValidators((rarely() ? committee() : trusted.next()).toProto())
        .build();
  }

  /** The chain commits to its next revision, in a store that has just those two keys. */
  private void upgrade() {
    Committee heirs = committee();
    Header last = heirs.block("far-2", FIRST_HEIGHT, START, anyHash()).build();
    ClientState planned =
        Clients.terms(last, 0)
            .setTrustLevel(Fraction.getDefaultInstance())
            .setMaxClockDrift(Durations.ZERO)
            .setUnbondingPeriod(Durations.fromDays(14 + random.nextInt(14)))
            .build();
    List<Any> values = List.of(Any.pack(planned, "/"), Any.pack(Clients.consensus(last), "/"));
    List<String> keys =
        Stream.of("Client", "ConsState").map(end -> "upgradedIBCState/10/upgraded" + end).toList();
    IntFunction<Hash> leaf =
        i ->
            Ics23.leafHash(
                Hash.of(keys.get(i).getBytes(UTF_8)), Bytes.wrap(values.get(i).toByteArray()));
    Hash root = Ics23.innerHash(leaf.apply(0), leaf.apply(1));
    IntFunction<ByteString> proof =
        i -> {
          MerkleProof.Builder both = MerkleProof.newBuilder();
          both.addProofsBuilder()
              .getExistBuilder()
              .setKey(ByteString.copyFromUtf8(keys.get(i)))
              .setValue(values.get(i).toByteString())
              .setLeaf(Ics23.SMT_LEAF)
              .addPath(Ics23.step(i == 1, leaf.apply(1 - i)));
          both.addProofsBuilder()
              .getExistBuilder()
              .setKey(ByteString.copyFromUtf8("upgrade"))
              .setValue(CometBytes.bytesOf(root))
              .setLeaf(Ics23.SIMPLE_LEAF);
          return both.build().toByteString();
        };
    create(CometBytes.bytesOf(Ics23.storeHash("upgrade", root)));
    ClientState claimed = rarely() ? planned.toBuilder().setChainId("other-2").build() : planned;
    steps.add(
        new Desk.Step(
            now,
            MsgUpgradeClient.newBuilder()
                .setClientId(CLIENT)
                .setClientState(Any.pack(claimed, "/"))
                .setConsensusState(values.get(1))
                .setProofUpgradeClient(proof.apply(0))
                .setProofUpgradeConsensusState(proof.apply(rarely() ? 0 : 1))
                .setSigner(Clients.RELAYER)
                .build()));
    offered.add(0, new Offered(last, heirs));
  }

  private Committee committee() {
    int[] powers = random.ints(9, -2, 4).toArray();
    powers[random.nextInt(powers.length)] = 1;
    return Committee.of(powers);
  }

  private ByteString anyHash() {
    return CometBytes.digest(ByteString.copyFromUtf8("" + random.nextLong()));
  }

  private boolean rarely() {
    return random.nextInt(12) == 0;
  }
}
