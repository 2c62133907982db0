package org.vatchain.modules.staking;

import java.math.BigInteger;
import java.util.function.Function;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.authority.Validators;
import org.vatchain.proto.staking.BondStatus;
import org.vatchain.proto.staking.Description;

/**
 * The validators as queries show them. Those that an authority has chosen appear as bonded ones
 * with no delegators, under their consensus addresses, so that explorers can list them.
 *
 * @param genesisNames by key: the name of a validator that no message has named
 */
public record Roster(Function<Bytes, String> genesisNames) {
  private static final Terms KEEPS_ALL = new Terms(Dec.ONE, Dec.ONE, Dec.ZERO, 0, BigInteger.ONE);

  /** The state with those validators added. Nothing is written to it. */
  public StateView over(StateView state) {
    if (Validators.areChosenByStake(state)) {
      return state;
    }
    Overlay shown = new Overlay(state);
    Validators.all(state)
        .forEach(
            (key, validator) ->
                Candidates.add(
                    shown,
                    standIn(new ConsensusKey(key), validator.power()),
                    Description.newBuilder()
                        .setMoniker(validator.nameOr(genesisNames.apply(key)))
                        .build()));
    return shown;
  }

  /** With the tokens that those validators appear to have. */
  static BigInteger bondedTokens(StateView state) {
    return Validators.areChosenByStake(state)
        ? Vault.BONDED.balance(state)
        : SharePool.tokensOf(
            Validators.all(state).values().stream().mapToLong(Validators.Validator::power).sum());
  }

  private static Candidate standIn(ConsensusKey key, long power) {
    BigInteger tokens = SharePool.tokensOf(power);
    return new Candidate(
        key.address(),
        key,
        new SharePool(tokens, Dec.of(tokens)),
        KEEPS_ALL,
        BondStatus.BOND_STATUS_BONDED,
        false,
        Wait.NONE);
  }
}
