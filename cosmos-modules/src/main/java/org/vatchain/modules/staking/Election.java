package org.vatchain.modules.staking;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Encoder;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.Validators;
import org.vatchain.proto.staking.BondStatus;

/** Gives the validators' seats to those with the most stake. */
record Election(Bonds bonds) {
  /** Of the top ranks at the last election. While they stay the same, so does its outcome. */
  private static final Item<Hash> LAST_RANKS = Item.of(Candidates.STORE, "elected", Hash.class);

  /** Those that an election would seat now, by falling power. */
  static List<Candidate> winners(StateView state) {
    return Candidates.atRanks(state, topRanks(state)).stream()
        .filter(leader -> leader.pool().power() > 0)
        .toList();
  }

  void hold(Context context) {
    State state = context.state();
    Encoder ranks = new Encoder();
    topRanks(state).forEach(ranks::bytes);
    Hash digest = Hash.of(ranks.toBytes().array());
    if (LAST_RANKS.find(state).equals(Optional.of(digest))) {
      return;
    }
    LAST_RANKS.set(state, digest);

    SortedSet<Bytes> unseated =
        new TreeSet<>(Candidates.withStatus(BondStatus.BOND_STATUS_BONDED).allIds(state));
    SortedMap<Bytes, Validators.Validator> seats = new TreeMap<>();
    BigInteger bonded = BigInteger.ZERO;
    for (Candidate winner : winners(state)) {
      if (!unseated.remove(winner.operator().bytes())) {
        Candidate seated =
            Candidates.update(state, winner, winner.with(BondStatus.BOND_STATUS_BONDED));
        bonds.hooks().forEach(hook -> hook.bonded(context, seated));
        bonded = bonded.add(winner.pool().tokens());
      }
      String moniker = Candidates.description(state, winner.operator()).getMoniker();
      seats.put(winner.key().bytes(), new Validators.Validator(winner.pool().power(), moniker));
    }
    for (Bytes operator : unseated) {
      Candidate loser = Candidates.ALL.get(state, operator);
      Wait period =
          Waits.VALIDATORS.begin(
              state,
              loser.operator(),
              operator,
              context.block().height(),
              StakingParams.unbondedAtMillis(context));
      Candidates.update(state, loser, loser.unbondingFor(period));
      bonded = bonded.subtract(loser.pool().tokens());
    }
    if (bonded.signum() > 0) {
      bonds.move(context, Vault.NOT_BONDED, Vault.BONDED, bonded);
    } else if (bonded.signum() < 0) {
      bonds.move(context, Vault.BONDED, Vault.NOT_BONDED, bonded.negate());
    }
    // CometBFT halts on an empty set. So the last one goes on making blocks, in which others can
    // bond or leave jail.
    if (!seats.isEmpty()) {
      Validators.replace(context, seats);
    }
  }

  private static List<Bytes> topRanks(StateView state) {
    int seats =
        Math.min(StakingParams.STORED.get(state).getMaxValidators(), Validators.room(state));
    return Candidates.topRanks(state, seats);
  }
}
