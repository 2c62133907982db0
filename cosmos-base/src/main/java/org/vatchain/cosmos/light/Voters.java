package org.vatchain.cosmos.light;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import com.google.protobuf.ByteString;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.proto.comet.ValidatorSet;

/** The validators of one block, in the order in which a commit lists their votes. */
public final class Voters {
  /** CometBFT's limit on the votes for a block. */
  public static final int COUNT_MAX = 10_000;

  /** CometBFT's limit on the power of all validators together. */
  public static final long TOTAL_POWER_MAX = Long.MAX_VALUE / 8;

  private static final Comparator<Voter> COMET_ORDER =
      Comparator.comparingLong(Voter::power)
          .reversed()
          .thenComparing(Voter::address, ByteString.unsignedLexicographicalComparator());

  private final ImmutableMap<ByteString, Voter> byAddress;
  private final long totalPower;

  private Voters(List<Voter> voters) {
    if (voters.isEmpty() || voters.size() > COUNT_MAX) {
      throw new BadInput("a block has 1 to " + COUNT_MAX + " validators, not " + voters.size());
    }
    ImmutableMap.Builder<ByteString, Voter> index = ImmutableMap.builder();
    voters.forEach(voter -> index.put(voter.address(), voter));
    byAddress = index.buildKeepingLast();
    totalPower = voters.stream().mapToLong(Voter::power).reduce(0, LongMath::saturatedAdd);
    if (byAddress.size() < voters.size()) {
      throw new BadInput("a validator is listed twice");
    } else if (totalPower > TOTAL_POWER_MAX) {
      throw new BadInput("the validators' total power is over " + TOTAL_POWER_MAX);
    }
  }

  /** Puts a genesis's validators in the order that CometBFT gives them. */
  public static Voters sorted(List<Voter> voters) {
    return new Voters(ImmutableList.sortedCopyOf(COMET_ORDER, voters));
  }

  /** Reads keys and powers. Nobody signs the proposer, the priorities or the total. */
  public static Voters fromProto(ValidatorSet set) {
    return new Voters(Lists.transform(set.getValidatorsList(), Voter::fromProto));
  }

  public ValidatorSet toProto() {
    return ValidatorSet.newBuilder()
        .addAllValidators(Lists.transform(inOrder(), Voter::toProto))
        .build();
  }

  /** What a header calls them. */
  public ByteString hash() {
    return CometBytes.bytesOf(CometBytes.merkleRoot(Lists.transform(inOrder(), Voter::leaf)));
  }

  List<Voter> inOrder() {
    return byAddress.values().asList();
  }

  Optional<Voter> find(ByteString address) {
    return Optional.ofNullable(byAddress.get(address));
  }

  long totalPower() {
    return totalPower;
  }
}
