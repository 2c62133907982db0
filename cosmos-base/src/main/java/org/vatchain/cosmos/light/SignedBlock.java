package org.vatchain.cosmos.light;

import static org.vatchain.cdp.BadInput.require;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import org.vatchain.cdp.Hash;
import org.vatchain.proto.comet.Commit;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.comet.LightBlock;
import org.vatchain.proto.comet.SignedHeader;

/**
 * A header with its votes and its validators, which are well formed and belong together. Whether
 * the votes are genuine, and the validators the chain's, is for {@link HeaderVerifier} to say.
 */
public record SignedBlock(Header header, Commit commit, Voters voters) {
  private static final long BLOCK_PROTOCOL = 11;
  private static final int CHAIN_ID_BYTES_MAX = 50;

  /** CometBFT has no such limit. Apps use 32. */
  private static final int APP_HASH_BYTES_MAX = 1024;

  /** CometBFT's limit, which is the size of an ML-DSA signature. */
  private static final int SIGNATURE_BYTES_MAX = 3309;

  public SignedBlock {
    checkForm(header);
    checkForm(commit);
    require(
        voters.hash().equals(header.getValidatorsHash()), "its validators are not its header's");
    require(commit.getHeight() == header.getHeight(), "its votes are for another height");
    require(
        commit.getBlockId().getHash().equals(CometBytes.bytesOf(CometBytes.hashOf(header))),
        "its votes are for another header");
  }

  public static SignedBlock fromProto(LightBlock block) {
    SignedHeader signed = block.getSignedHeader();
    return new SignedBlock(
        signed.getHeader(), signed.getCommit(), Voters.fromProto(block.getValidatorSet()));
  }

  public LightBlock toProto() {
    return LightBlock.newBuilder()
        .setSignedHeader(SignedHeader.newBuilder().setHeader(header).setCommit(commit))
        .setValidatorSet(voters.toProto())
        .build();
  }

  public long height() {
    return header.getHeight();
  }

  public Instant time() {
    return Instant.ofEpochSecond(header.getTime().getSeconds(), header.getTime().getNanos());
  }

  public Hash hash() {
    return CometBytes.hashOf(header);
  }

  /** Whether its own validators decided it, each with a vote in its own place. */
  boolean isDecided() {
    require(
        commit.getSignaturesCount() == voters.inOrder().size(),
        "it has not one vote or absence for each validator");
    return isBackedBy(
        TrustLevel.TWO_THIRDS.of(voters.totalPower()), i -> Optional.of(voters.inOrder().get(i)));
  }

  /** Whether those of the trusted validators who voted for it have over a share of their power. */
  boolean hasVotesOf(Voters trusted, TrustLevel share) {
    return isBackedBy(
        share.of(trusted.totalPower()),
        i -> trusted.find(commit.getSignatures(i).getValidatorAddress()));
  }

  /** As in CometBFT, a false vote is a fault, but only among those that are needed. */
  private boolean isBackedBy(long tooLittle, IntFunction<Optional<Voter>> voterOfVote) {
    Map<Voter, Commit.Signature> needed = new LinkedHashMap<>();
    long power = 0;
    for (int i = 0; i < commit.getSignaturesCount() && power <= tooLittle; i++) {
      Commit.Signature vote = commit.getSignatures(i);
      Voter voter = voterOfVote.apply(i).orElse(null);
      if (voter != null && vote.getBlockIdFlag() == Commit.BlockIDFlag.BLOCK_ID_FLAG_COMMIT) {
        require(vote.getValidatorAddress().equals(voter.address()), "a vote is out of place");
        require(
            vote.getSignature().size() == Voter.SIGNATURE_BYTES, "a signature has not 64 bytes");
        require(needed.put(voter, vote) == null, "a validator votes twice");
        power += voter.power();
      }
    }
    // CometBFT adds the power up first, but checks a lone validator's signature first.
    if (power <= tooLittle && commit.getSignaturesCount() > 1) {
      return false;
    }
    needed.forEach(
        (voter, vote) -> {
          byte[] signed = CometBytes.precommit(header.getChainId(), commit, vote.getTimestamp());
          require(voter.signed(signed, vote.getSignature()), "a vote's signature is false");
        });
    return power > tooLittle;
  }

  private static void checkForm(Header header) {
    require(header.getVersion().getBlock() == BLOCK_PROTOCOL, "its block protocol is not 11");
    require(header.getChainIdBytes().size() <= CHAIN_ID_BYTES_MAX, "its chain id is too long");
    require(header.getHeight() > 0, "its height is not positive");
    require(Timestamps.isValid(header.getTime()), "its time is out of range");
    require(header.getAppHash().size() <= APP_HASH_BYTES_MAX, "its app hash is too long");
    require(header.getProposerAddress().size() == Voter.ADDRESS_BYTES, "it has no proposer");
    checkHashes(
        header.getLastBlockId().getHash(),
        header.getLastBlockId().getPartSetHeader().getHash(),
        header.getLastCommitHash(),
        header.getDataHash(),
        header.getNextValidatorsHash(),
        header.getConsensusHash(),
        header.getLastResultsHash(),
        header.getEvidenceHash());
  }

  private static void checkForm(Commit commit) {
    require(commit.getRound() >= 0, "its round is negative");
    require(commit.getSignaturesCount() > 0, "it has no votes");
    require(commit.getSignaturesCount() <= Voters.COUNT_MAX, "it has too many votes");
    checkHashes(commit.getBlockId().getPartSetHeader().getHash());
    require(
        commit.getSignaturesList().stream().allMatch(SignedBlock::isWellFormed),
        "a vote is malformed");
  }

  private static boolean isWellFormed(Commit.Signature vote) {
    return switch (vote.getBlockIdFlag()) {
      case BLOCK_ID_FLAG_ABSENT ->
          vote.getValidatorAddress().isEmpty()
              && vote.getSignature().isEmpty()
              // The earliest time is Go's zero.
              && (!vote.hasTimestamp() || vote.getTimestamp().equals(Timestamps.MIN_VALUE));
      case BLOCK_ID_FLAG_COMMIT, BLOCK_ID_FLAG_NIL ->
          vote.getValidatorAddress().size() == Voter.ADDRESS_BYTES
              && !vote.getSignature().isEmpty()
              && vote.getSignature().size() <= SIGNATURE_BYTES_MAX
              && Timestamps.isValid(vote.getTimestamp());
      case BLOCK_ID_FLAG_UNKNOWN, UNRECOGNIZED -> false;
    };
  }

  private static void checkHashes(ByteString... hashes) {
    for (ByteString hash : hashes) {
      require(hash.isEmpty() || hash.size() == Hash.SIZE, "one of its hashes has not 32 bytes");
    }
  }
}
