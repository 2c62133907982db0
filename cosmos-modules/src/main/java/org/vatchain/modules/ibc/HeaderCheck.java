package org.vatchain.modules.ibc;

import java.time.Instant;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.light.HeaderVerifier;
import org.vatchain.cosmos.light.SignedBlock;
import org.vatchain.cosmos.light.Trusted;
import org.vatchain.cosmos.light.Voters;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.comet.SignedHeader;
import org.vatchain.proto.ibc.tendermint.ConsensusState;
import org.vatchain.proto.ibc.tendermint.Header;
import org.vatchain.proto.ibc.tendermint.Misbehaviour;

/** Judges what a relayer shows a client: a header, or two that prove misbehaviour. */
record HeaderCheck(Context context, TendermintClient client) {
  /** A vote's signature is checked once against the trusted validators, and once for its block. */
  private static final long GAS_PER_VOTE = 2000;

  /** A block that follows from one that the client trusts. */
  SignedBlock verified(Header header) {
    return IbcError.INVALID_HEADER
        .code()
        .unlessValid(
            "the header",
            () -> {
              SignedBlock block = blockOf(header);
              if (heightOf(block).revision() != header.getTrustedHeight().getRevisionNumber()) {
                throw new BadInput("it is of another revision than its trusted height");
              }
              return accepted(verifier().verify(trustedBy(header), block, now()), block);
            });
  }

  /** Whether a verified block contradicts what the client holds: a fork, or time that runs back. */
  boolean conflicts(IbcHeight height, ConsensusState offered) {
    StateView state = context.state();
    Optional<ConsensusState> held = client.findConsensus(state, height);
    if (held.isPresent()) {
      return !held.get().equals(offered);
    }
    Instant time = ClientTerms.timeOf(offered);
    return client
            .nearest(state, height, true)
            .filter(earlier -> !ClientTerms.timeOf(earlier).isBefore(time))
            .isPresent()
        || client
            .nearest(state, height, false)
            .filter(later -> !ClientTerms.timeOf(later).isAfter(time))
            .isPresent();
  }

  /** Refuses two headers unless the client would believe each, and no honest chain has both. */
  void requireMisbehaviour(Misbehaviour evidence) {
    SignedBlock higher = evidence("header 1", evidence.getHeader1());
    SignedBlock lower = evidence("header 2", evidence.getHeader2());
    IbcError.INVALID_MISBEHAVIOUR.unless(
        higher.header().getChainId().equals(lower.header().getChainId())
            && higher.height() >= lower.height(),
        "header 1 must be of the chain of header 2, and no lower");
    IbcError.INVALID_MISBEHAVIOUR.unless(
        higher.height() == lower.height()
            ? !higher.hash().equals(lower.hash())
            : !higher.time().isAfter(lower.time()),
        "the headers do not conflict");
  }

  static IbcHeight heightOf(SignedBlock block) {
    return IbcHeight.of(block.header().getChainId(), block.height());
  }

  /** It may be of another revision, whose validators are still bonded. */
  private SignedBlock evidence(String name, Header header) {
    return IbcError.INVALID_MISBEHAVIOUR
        .code()
        .unlessValid(
            name,
            () -> {
              SignedBlock block = blockOf(header);
              if (!IbcHeight.withoutRevision(block.header().getChainId())
                  .equals(IbcHeight.withoutRevision(client.terms().getChainId()))) {
                throw new BadInput("it is of another chain");
              }
              return accepted(verifier().verifyEvidence(trustedBy(header), block, now()), block);
            });
  }

  private SignedBlock blockOf(Header header) {
    SignedHeader signed = header.getSignedHeader();
    context.gas().charge(GAS_PER_VOTE * signed.getCommit().getSignaturesCount(), "ibc header");
    SignedBlock block =
        new SignedBlock(
            signed.getHeader(), signed.getCommit(), Voters.fromProto(header.getValidatorSet()));
    if (!IbcHeight.of(header.getTrustedHeight()).isBelow(heightOf(block))) {
      throw new BadInput("it is no higher than its trusted height");
    }
    return block;
  }

  private Trusted trustedBy(Header header) {
    IbcHeight height = IbcHeight.of(header.getTrustedHeight());
    ConsensusState known = client.believed(context.state(), height);
    Voters voters = Voters.fromProto(header.getTrustedValidators());
    if (!voters.hash().equals(known.getNextValidatorsHash())) {
      throw new BadInput("its trusted validators are not those that its trusted height announced");
    }
    return new Trusted(
        client.terms().getChainId(),
        height.height(),
        ClientTerms.timeOf(known),
        known.getNextValidatorsHash(),
        voters);
  }

  private static SignedBlock accepted(HeaderVerifier.Verdict verdict, SignedBlock block) {
    return switch (verdict) {
      case VERIFIED -> block;
      case TOO_FAR -> throw new BadInput("too few of the trusted validators voted for it");
      case EXPIRED -> throw new BadInput("its trusted height is past the trusting period");
    };
  }

  private HeaderVerifier verifier() {
    return ClientTerms.verifier(client.terms());
  }

  private Instant now() {
    return Instant.ofEpochMilli(context.block().timeMillis());
  }
}
