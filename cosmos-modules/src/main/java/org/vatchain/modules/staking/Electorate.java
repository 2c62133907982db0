package org.vatchain.modules.staking;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.StateView;

/** Who holds the bonded stake, for a tally of votes. */
public interface Electorate {
  /** A bonded validator. Its delegators hold its {@code tokens} as {@code shares}. */
  record Bonded(Address operator, BigInteger tokens, Dec shares) {}

  /** What one delegator holds of a validator, which need not be bonded. */
  record Stake(Address validator, Dec shares) {}

  /** Whether stake chooses the validators. While an authority does, nothing is bonded. */
  boolean isStaked(StateView state);

  /** Those that are not jailed, by falling power. */
  List<Bonded> bondedValidators(StateView state);

  /** The first of a delegator's stakes. */
  List<Stake> stakesOf(StateView state, Address delegator, int limit);

  Optional<Stake> stakeWith(StateView state, Address delegator, Address validator);

  BigInteger totalBonded(StateView state);
}
