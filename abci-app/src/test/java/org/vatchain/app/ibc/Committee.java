package org.vatchain.app.ibc;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.light.Voter;
import org.vatchain.cosmos.light.Voters;
import org.vatchain.proto.comet.Commit;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.comet.SignedHeader;
import org.vatchain.proto.comet.ValidatorSet;

/** Made-up validators, who sign whatever header a test wants. */
record Committee(Voters voters) {
  private static final ImmutableMap<ByteString, byte[]> SECRETS =
      IntStream.range(0, 9)
          .mapToObj(number -> Hash.of(new byte[] {(byte) number}).bytes().array())
          .collect(ImmutableMap.toImmutableMap(Committee::keyOf, secret -> secret));

  /** The validator of each number has that power, and is left out if it is 0. */
  static Committee of(int... powers) {
    List<ByteString> keys = SECRETS.keySet().asList();
    return new Committee(
        Voters.sorted(
            IntStream.range(0, powers.length)
                .filter(number -> powers[number] > 0)
                .mapToObj(number -> new Voter(keys.get(number), powers[number]))
                .toList()));
  }

  ValidatorSet toProto() {
    ValidatorSet set = voters.toProto();
    return set.toBuilder().setProposer(set.getValidators(0)).build();
  }

  /** A block of theirs, after which they stay the validators. */
  Header.Builder block(String chainId, long height, Instant time, ByteString appHash) {
    return Header.newBuilder()
        .setVersion(Header.Version.newBuilder().setBlock(11))
        .setChainId(chainId)
        .setHeight(height)
        .setTime(timestamp(time))
        .setAppHash(appHash)
        .setValidatorsHash(voters.hash())
        .setNextValidatorsHash(voters.hash())
        .setProposerAddress(toProto().getProposer().getAddress());
  }

  /** What a relayer shows a client, but for the trusted part. Each validator is asked to vote. */
  org.vatchain.proto.ibc.tendermint.Header.Builder sign(Header header, BooleanSupplier votes) {
    ByteString hash = CometBytes.bytesOf(CometBytes.hashOf(header));
    Commit.Builder commit = Commit.newBuilder().setHeight(header.getHeight());
    commit.getBlockIdBuilder().setHash(hash).getPartSetHeaderBuilder().setTotal(1).setHash(hash);
    for (ValidatorSet.Validator validator : toProto().getValidatorsList()) {
      byte[] signed = CometBytes.precommit(header.getChainId(), commit.build(), header.getTime());
      Commit.Signature.Builder vote = commit.addSignaturesBuilder();
      if (!votes.getAsBoolean()) {
        vote.setBlockIdFlag(Commit.BlockIDFlag.BLOCK_ID_FLAG_ABSENT)
            .setTimestamp(Timestamps.MIN_VALUE);
        continue;
      }
      byte[] secret = requireNonNull(SECRETS.get(validator.getPubKey().getEd25519()));
      byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
      Ed25519.sign(secret, 0, signed, 0, signed.length, signature, 0);
      vote.setBlockIdFlag(Commit.BlockIDFlag.BLOCK_ID_FLAG_COMMIT)
          .setValidatorAddress(validator.getAddress())
          .setTimestamp(header.getTime())
          .setSignature(ByteString.copyFrom(signature));
    }
    return org.vatchain.proto.ibc.tendermint.Header.newBuilder()
        .setSignedHeader(SignedHeader.newBuilder().setHeader(header).setCommit(commit))
        .setValidatorSet(toProto());
  }

  static Timestamp timestamp(Instant time) {
    return Timestamp.newBuilder()
        .setSeconds(time.getEpochSecond())
        .setNanos(time.getNano())
        .build();
  }

  private static ByteString keyOf(byte[] secret) {
    byte[] key = new byte[Ed25519.PUBLIC_KEY_SIZE];
    Ed25519.generatePublicKey(secret, 0, key, 0);
    return ByteString.copyFrom(key);
  }
}
