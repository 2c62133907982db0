package org.vatchain.cosmos.light;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.vatchain.proto.comet.Commit;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.comet.LightBlock;
import org.vatchain.proto.comet.SignedHeader;

/** Blocks that are signed with known keys, by validators that come and go and fail to vote. */
final class MadeUpBlocks {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final Duration PERIOD = Duration.ofSeconds(100);
  private static final Duration DRIFT = Duration.ofSeconds(10);

  private final Map<ByteString, byte[]> secrets = new LinkedHashMap<>();
  private final Random random;

  MadeUpBlocks(long seed) {
    random = new Random(seed);
    while (secrets.size() < 9) {
      byte[] secret = new byte[Ed25519.SECRET_KEY_SIZE];
      byte[] key = new byte[Ed25519.PUBLIC_KEY_SIZE];
      random.nextBytes(secret);
      Ed25519.generatePublicKey(secret, 0, key, 0);
      secrets.put(ByteString.copyFrom(key), secret);
    }
  }

  /** Times and powers are small whole numbers, so that many trials fall on a boundary. */
  Trial trial(String name) {
    Voters first = voters();
    Voters next = rarely() ? voters() : first;
    Voters later = random.nextBoolean() ? voters() : next;
    Instant time = START.plusSeconds(rarely() ? random.nextInt(3) - 1 : 50);
    Instant now =
        rarely()
            ? START.plus(PERIOD).plusNanos(random.nextInt(3) - 1)
            : rarely() ? time.minus(DRIFT).plusNanos(random.nextInt(3) - 1) : time;
    long height = rarely() ? 9 + random.nextInt(2) : 11 + random.nextInt(3);
    TrustLevel level = new TrustLevel(rarely() ? 2 + random.nextInt(2) : 1, 3);
    return new Trial(
        name,
        new HeaderVerifier(level, PERIOD, DRIFT),
        block("chain", 10, START, first, next),
        block(rarely() ? "other" : "chain", height, time, later, voters()),
        now);
  }

  private Voters voters() {
    List<ByteString> keys = new ArrayList<>(secrets.keySet());
    Collections.shuffle(keys, random);
    return Voters.sorted(
        keys.subList(0, 1 + random.nextInt(keys.size())).stream()
            .map(key -> new Voter(key, 1 + random.nextInt(3)))
            .toList());
  }

  private LightBlock block(String chainId, long height, Instant time, Voters voters, Voters next) {
    Voter proposer = voters.inOrder().get(0);
    Header header =
        Header.newBuilder()
            .setVersion(Header.Version.newBuilder().setBlock(11))
            .setChainId(chainId)
            .setHeight(height)
            .setTime(Timestamps.fromMillis(time.toEpochMilli()))
            .setValidatorsHash(voters.hash())
            .setNextValidatorsHash(next.hash())
            .setProposerAddress(proposer.address())
            .build();
    Commit.Builder commit = Commit.newBuilder().setHeight(height).setRound(random.nextInt(3));
    commit.getBlockIdBuilder().setHash(CometBytes.bytesOf(CometBytes.hashOf(header)));
    for (Voter voter : voters.inOrder()) {
      // Now and then the first validator votes in another's place.
      commit.addSignatures(
          vote(random.nextInt(40) == 0 ? proposer : voter, header, commit.build()));
    }
    return LightBlock.newBuilder()
        .setSignedHeader(SignedHeader.newBuilder().setHeader(header).setCommit(commit))
        .setValidatorSet(voters.toProto().toBuilder().setProposer(proposer.toProto()))
        .build();
  }

  private Commit.Signature.Builder vote(Voter voter, Header header, Commit commit) {
    Commit.Signature.Builder vote = Commit.Signature.newBuilder();
    if (rarely()) {
      return vote.setBlockIdFlag(Commit.BlockIDFlag.BLOCK_ID_FLAG_ABSENT)
          .setTimestamp(Timestamps.MIN_VALUE);
    }
    String chainId = random.nextInt(40) == 0 ? "forged" : header.getChainId();
    byte[] signed = CometBytes.precommit(chainId, commit, header.getTime());
    byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
    Ed25519.sign(
        requireNonNull(secrets.get(voter.key())), 0, signed, 0, signed.length, signature, 0);
    return vote.setBlockIdFlag(
            rarely()
                ? Commit.BlockIDFlag.BLOCK_ID_FLAG_NIL
                : Commit.BlockIDFlag.BLOCK_ID_FLAG_COMMIT)
        .setValidatorAddress(voter.address())
        .setTimestamp(header.getTime())
        .setSignature(ByteString.copyFrom(signature));
  }

  private boolean rarely() {
    return random.nextInt(12) == 0;
  }
}
