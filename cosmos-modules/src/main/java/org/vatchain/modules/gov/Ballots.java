package org.vatchain.modules.gov;

import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.proto.gov.Vote;
import org.vatchain.proto.gov.VoteOption;
import org.vatchain.proto.gov.WeightedVoteOption;

/** The votes on proposals that are in their voting period. A later vote replaces an earlier. */
final class Ballots {
  private Ballots() {}

  static List<WeightedVoteOption> wholly(int option) {
    return List.of(
        WeightedVoteOption.newBuilder()
            .setOptionValue(option)
            .setWeight(Dec.ONE.toString())
            .build());
  }

  static void cast(
      MessageContext context, long id, List<WeightedVoteOption> options, String metadata) {
    check(options);
    BallotBox box =
        Proposals.find(context.state(), id)
            .filter(Proposals::isInVoting)
            .map(BallotBox::of)
            .filter(open -> !BallotBox.beingCounted(context.state()).contains(open))
            .orElseThrow(
                () ->
                    GovErrors.INACTIVE.because(
                        "proposal " + Long.toUnsignedString(id) + " is not in its voting period"));
    GovErrors.requireShort(
        GovErrors.METADATA_TOO_LONG, "metadata", metadata, Proposing.METADATA_BYTES_MAX);
    box.votes()
        .put(
            context.state(),
            context.signer().lengthPrefixed(),
            Vote.newBuilder()
                .setProposalId(id)
                .setVoter(context.signer().toString())
                .addAllOptions(options)
                .setMetadata(metadata)
                .build());
    ArrayNode shown = Json.array();
    options.forEach(
        each ->
            shown.addObject().put("option", each.getOptionValue()).put("weight", each.getWeight()));
    context
        .events()
        .emit("proposal_vote", "voter", context.signer(), "option", shown, "proposal_id", id);
  }

  /** Refuses options that are not distinct shares of one whole vote. */
  static void check(List<WeightedVoteOption> options) {
    if (options.isEmpty()) {
      throw ErrorCode.INVALID_REQUEST.because("a vote needs an option");
    }
    Set<VoteOption> seen = EnumSet.of(VoteOption.VOTE_OPTION_UNSPECIFIED, VoteOption.UNRECOGNIZED);
    Dec total = Dec.ZERO;
    for (WeightedVoteOption each : options) {
      Dec weight = GovErrors.INVALID_VOTE.unlessValid("weight", () -> Dec.parse(each.getWeight()));
      if (!seen.add(each.getOption())) {
        throw GovErrors.INVALID_VOTE.because(each.getOption() + " is no option, or comes twice");
      } else if (weight.signum() <= 0) {
        throw GovErrors.INVALID_VOTE.because("a weight must be positive");
      }
      total = total.plus(weight);
    }
    if (!total.equals(Dec.ONE)) {
      throw GovErrors.INVALID_VOTE.because("the weights add up to " + total + ", and not 1");
    }
  }
}
