package org.vatchain.app.staking;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.vatchain.cdp.Bytes;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.proto.abci.CommitInfo;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ValidatorUpdate;

/** CometBFT's validators, as an application's updates make them. It fails where CometBFT would. */
final class VotingSets {
  /** Of block 1, block 2 and so on. */
  private final List<SortedMap<Bytes, Long>> sets = new ArrayList<>();

  VotingSets(List<ValidatorUpdate> first) {
    sets.add(changed(new TreeMap<>(), first));
    sets.add(sets.get(0));
  }

  /** The updates of block H take effect at H + 2. */
  void follow(ResponseFinalizeBlock block) {
    sets.add(changed(Iterables.getLast(sets), block.getValidatorUpdatesList()));
  }

  SortedMap<Bytes, Long> at(long height) {
    return sets.get(Math.toIntExact(height - 1));
  }

  /** The votes that a block holds, which are those for the one before. */
  CommitInfo lastCommit(long height, Predicate<ConsensusKey> present) {
    CommitInfo.Builder commit = CommitInfo.newBuilder();
    if (height > 1) {
      at(height - 1)
          .forEach(
              (key, power) ->
                  commit.addVotes(
                      Staker.vote(
                          new ConsensusKey(key), power, present.test(new ConsensusKey(key)))));
    }
    return commit.build();
  }

  private static SortedMap<Bytes, Long> changed(
      SortedMap<Bytes, Long> set, List<ValidatorUpdate> updates) {
    assertThat(updates).extracting(ValidatorUpdate::getPubKey).doesNotHaveDuplicates();
    SortedMap<Bytes, Long> next = new TreeMap<>(set);
    for (ValidatorUpdate update : updates) {
      Bytes key = ConsensusKey.of(update.getPubKey().getEd25519()).bytes();
      if (update.getPower() == 0) {
        assertThat(next.remove(key)).as("a removed validator's power").isNotNull();
      } else {
        next.put(key, update.getPower());
      }
    }
    assertThat(next).isNotEmpty();
    return next;
  }
}
