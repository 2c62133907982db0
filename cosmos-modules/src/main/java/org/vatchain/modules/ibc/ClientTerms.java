package org.vatchain.modules.ibc;

import static org.vatchain.cdp.BadInput.require;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import java.time.Duration;
import java.time.Instant;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.light.HeaderVerifier;
import org.vatchain.cosmos.light.TrustLevel;
import org.vatchain.cosmos.proof.TreeFormat;
import org.vatchain.proto.ibc.commitment.MerkleRoot;
import org.vatchain.proto.ibc.tendermint.ClientState;
import org.vatchain.proto.ibc.tendermint.ConsensusState;
import org.vatchain.proto.ibc.tendermint.Fraction;

/** Reads what a client's creator chose. Whatever is wrong with it is {@link BadInput}. */
final class ClientTerms {
  private static final int BYTES_MAX = 2048;
  private static final int CHAIN_ID_BYTES_MAX = 50;
  private static final int ROOT_BYTES_MAX = 1024;

  private ClientTerms() {}

  @CanIgnoreReturnValue
  static ClientState checked(ClientState state) {
    require(state.getSerializedSize() <= BYTES_MAX, "it has over " + BYTES_MAX + " bytes");
    require(
        !state.getChainId().isBlank() && state.getChainIdBytes().size() <= CHAIN_ID_BYTES_MAX,
        "its chain id must have 1 to " + CHAIN_ID_BYTES_MAX + " bytes");
    IbcHeight latest = IbcHeight.of(state.getLatestHeight());
    require(
        latest.height() > 0 && latest.equals(IbcHeight.of(state.getChainId(), latest.height())),
        "its height must be positive, and in the revision of its chain id");
    require(
        verifier(state).trustingPeriod().compareTo(period(state.getUnbondingPeriod())) < 0,
        "its trusting period must be shorter than the unbonding period");
    require(
        TreeFormat.ofStores(state.getProofSpecsList()).isPresent(),
        "its proof specs must be IavlSpec or SmtSpec, and then TendermintSpec");
    require(
        state.getUpgradePathList().stream().noneMatch(String::isBlank),
        "its upgrade path has a blank key");
    // Go writes this field even when it is zero, and relayers expect it.
    return state.toBuilder().setFrozenHeight(state.getFrozenHeight()).build();
  }

  /** Gives it with only the fields that a header has. */
  static ConsensusState checked(ConsensusState state) {
    int rootBytes = state.getRoot().getHash().size();
    require(
        rootBytes > 0 && rootBytes <= ROOT_BYTES_MAX,
        "its root must have 1 to " + ROOT_BYTES_MAX + " bytes");
    require(
        state.getNextValidatorsHash().size() == Hash.SIZE, "its validators' hash has not 32 bytes");
    require(
        Timestamps.isValid(state.getTimestamp()) && state.getTimestamp().getSeconds() > 0,
        "its time must be after 1970");
    return consensus(
        state.getTimestamp(), state.getRoot().getHash(), state.getNextValidatorsHash());
  }

  static ConsensusState consensus(Timestamp time, ByteString root, ByteString nextValidators) {
    return ConsensusState.newBuilder()
        .setTimestamp(
            Timestamp.newBuilder().setSeconds(time.getSeconds()).setNanos(time.getNanos()))
        .setRoot(MerkleRoot.newBuilder().setHash(root))
        .setNextValidatorsHash(nextValidators)
        .build();
  }

  static HeaderVerifier verifier(ClientState state) {
    Fraction level = state.getTrustLevel();
    return new HeaderVerifier(
        new TrustLevel(level.getNumerator(), level.getDenominator()),
        period(state.getTrustingPeriod()),
        period(state.getMaxClockDrift()));
  }

  static Instant timeOf(ConsensusState state) {
    return Instant.ofEpochSecond(
        state.getTimestamp().getSeconds(), state.getTimestamp().getNanos());
  }

  /** Go counts it in 63 bits of nanoseconds. */
  private static Duration period(com.google.protobuf.Duration period) {
    require(
        Durations.isValid(period)
            && Durations.isPositive(period)
            && Durations.compare(period, Durations.fromNanos(Long.MAX_VALUE)) <= 0,
        "its periods and clock drift must be positive, and under 292 years");
    return Duration.ofNanos(Durations.toNanos(period));
  }
}
