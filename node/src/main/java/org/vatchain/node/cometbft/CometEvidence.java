package org.vatchain.node.cometbft;

import static org.vatchain.node.cometbft.CometJson.base64;
import static org.vatchain.node.cometbft.CometJson.time;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.vatchain.proto.comet.DuplicateVoteEvidence;
import org.vatchain.proto.comet.DuplicateVoteEvidence.Vote;
import org.vatchain.proto.comet.EvidenceList;
import org.vatchain.proto.comet.LightBlock;
import org.vatchain.proto.comet.LightClientAttackEvidence;
import org.vatchain.proto.comet.ValidatorSet;

/** Turns the JSON of a block's evidence into messages. Its keys are partly Go's field names. */
final class CometEvidence {
  private CometEvidence() {}

  static EvidenceList list(JsonNode json) {
    EvidenceList.Builder list = EvidenceList.newBuilder();
    for (JsonNode each : json) {
      if (each.path("type").asText().equals("tendermint/DuplicateVoteEvidence")) {
        list.addEvidenceBuilder().setDuplicateVoteEvidence(duplicateVote(each.path("value")));
      } else {
        list.addEvidenceBuilder().setLightClientAttackEvidence(attack(each.path("value")));
      }
    }
    return list.build();
  }

  private static DuplicateVoteEvidence duplicateVote(JsonNode json) {
    return DuplicateVoteEvidence.newBuilder()
        .setVoteA(vote(json.path("vote_a")))
        .setVoteB(vote(json.path("vote_b")))
        .setTotalVotingPower(json.path("TotalVotingPower").asLong())
        .setValidatorPower(json.path("ValidatorPower").asLong())
        .setTimestamp(time(json.path("Timestamp")))
        .build();
  }

  private static Vote vote(JsonNode json) {
    return Vote.newBuilder()
        .setTypeValue(json.path("type").asInt())
        .setHeight(json.path("height").asLong())
        .setRound(json.path("round").asInt())
        .setBlockId(CometJson.blockId(json.path("block_id")))
        .setTimestamp(time(json.path("timestamp")))
        .setValidatorAddress(CometJson.hex(json.path("validator_address")))
        .setValidatorIndex(json.path("validator_index").asInt())
        .setSignature(base64(json.path("signature")))
        .setExtension(base64(json.path("extension")))
        .setExtensionSignature(base64(json.path("extension_signature")))
        .build();
  }

  private static LightClientAttackEvidence attack(JsonNode json) {
    JsonNode set = json.at("/ConflictingBlock/validator_set");
    return LightClientAttackEvidence.newBuilder()
        .setConflictingBlock(
            LightBlock.newBuilder()
                .setSignedHeader(CometJson.signedHeader(json.at("/ConflictingBlock/signed_header")))
                .setValidatorSet(
                    ValidatorSet.newBuilder()
                        .addAllValidators(validators(set.path("validators")))
                        .setProposer(validator(set.path("proposer")))))
        .setCommonHeight(json.path("CommonHeight").asLong())
        .addAllByzantineValidators(validators(json.path("ByzantineValidators")))
        .setTotalVotingPower(json.path("TotalVotingPower").asLong())
        .setTimestamp(time(json.path("Timestamp")))
        .build();
  }

  private static List<ValidatorSet.Validator> validators(JsonNode json) {
    return json.valueStream().map(CometEvidence::validator).toList();
  }

  /** An attacker chose these, so they are shown as they are, and not checked. */
  private static ValidatorSet.Validator validator(JsonNode json) {
    ValidatorSet.Validator.Builder validator =
        ValidatorSet.Validator.newBuilder()
            .setAddress(CometJson.hex(json.path("address")))
            .setVotingPower(json.path("voting_power").asLong())
            .setProposerPriority(json.path("proposer_priority").asLong());
    if (json.at("/pub_key/type").asText().equals(CometKey.TYPE)) {
      validator.getPubKeyBuilder().setEd25519(base64(json.at("/pub_key/value")));
    }
    return validator.build();
  }
}
