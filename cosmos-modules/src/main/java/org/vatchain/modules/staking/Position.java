package org.vatchain.modules.staking;

import com.google.common.collect.Lists;
import java.math.BigInteger;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.staking.Delegation;
import org.vatchain.proto.staking.Redelegation;
import org.vatchain.proto.staking.RedelegationEntry;
import org.vatchain.proto.staking.UnbondingDelegation;

/** Something that a delegator has with a validator. */
public sealed interface Position {
  Address delegator();

  Address validator();

  /** What tells it from the pair's others. */
  default Bytes rest() {
    return Bytes.EMPTY;
  }

  default Bytes id() {
    return idOf(delegator(), validator()).concat(rest());
  }

  static Bytes idOf(Address first, Address second) {
    return first.lengthPrefixed().concat(second.lengthPrefixed());
  }

  /** A delegation. */
  record Held(Address delegator, Address validator, Dec shares) implements Position {
    Delegation toProto() {
      return Delegation.newBuilder()
          .setDelegatorAddress(delegator.toString())
          .setValidatorAddress(validator.toString(Candidate.KIND))
          .setShares(shares.toWire())
          .build();
    }
  }

  /** Tokens on their way back to the delegator. */
  record Leaving(Address delegator, Address validator, List<Entry> entries) implements Position {
    /** Its {@code balance} is what slashes have left of the {@code initial} tokens. */
    public record Entry(Wait period, BigInteger initial, BigInteger balance) {}

    Leaving with(List<Entry> next) {
      return new Leaving(delegator, validator, next);
    }

    UnbondingDelegation toProto() {
      UnbondingDelegation.Builder shown =
          UnbondingDelegation.newBuilder()
              .setDelegatorAddress(delegator.toString())
              .setValidatorAddress(validator.toString(Candidate.KIND));
      for (Entry entry : entries) {
        shown
            .addEntriesBuilder()
            .setCreationHeight(entry.period.height())
            .setCompletionTime(entry.period.end())
            .setInitialBalance(entry.initial.toString())
            .setBalance(entry.balance.toString())
            .setUnbondingId(entry.period.id());
      }
      return shown.build();
    }
  }

  /** Stake that is now with {@code destination}, and still answers for {@code validator}. */
  record Moved(Address delegator, Address validator, Address destination, List<Hop> entries)
      implements Position {
    /** The {@code initial} tokens bought these {@code shares} of the destination. */
    public record Hop(Wait period, BigInteger initial, Dec shares) {
      RedelegationEntry toProto() {
        return RedelegationEntry.newBuilder()
            .setCreationHeight(period.height())
            .setCompletionTime(period.end())
            .setInitialBalance(initial.toString())
            .setSharesDst(shares.toWire())
            .setUnbondingId(period.id())
            .build();
      }
    }

    @Override
    public Bytes rest() {
      return destination.lengthPrefixed();
    }

    Moved with(List<Hop> next) {
      return new Moved(delegator, validator, destination, next);
    }

    Redelegation toProto() {
      return Redelegation.newBuilder()
          .setDelegatorAddress(delegator.toString())
          .setValidatorSrcAddress(validator.toString(Candidate.KIND))
          .setValidatorDstAddress(destination.toString(Candidate.KIND))
          .addAllEntries(Lists.transform(entries, Hop::toProto))
          .build();
    }
  }
}
