package org.vatchain.modules.staking;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.store.StateView;

/** The SDK's invariants of staking: shares add up, and the vaults hold exactly what is staked. */
public final class StakingCheck {
  private StakingCheck() {}

  public static List<String> faults(StateView state) {
    List<String> faults = new ArrayList<>();
    Map<Bytes, Dec> delegated = new TreeMap<>();
    for (Position.Held held : Positions.DELEGATIONS.byId().all(state)) {
      delegated.merge(held.validator().bytes(), held.shares(), Dec::plus);
      if (held.shares().signum() <= 0 || Candidates.find(state, held.validator()).isEmpty()) {
        faults.add("a delegation of " + held.delegator() + " has no shares, or no validator");
      }
    }
    Map<Vault, BigInteger> staked = new EnumMap<>(Vault.class);
    for (Candidate validator : Candidates.all(state)) {
      SharePool pool = validator.pool();
      Dec held = delegated.getOrDefault(validator.operator().bytes(), Dec.ZERO);
      if (!held.equals(pool.shares())) {
        faults.add(
            "%s has issued %s shares, but its delegators hold %s"
                .formatted(validator.name(), pool.shares(), held));
      } else if (pool.tokens().signum() < 0 || (pool.tokens().signum() > 0 && held.signum() == 0)) {
        faults.add(
            "%s has %s tokens for %s shares".formatted(validator.name(), pool.tokens(), held));
      }
      staked.merge(validator.vault(), pool.tokens(), BigInteger::add);
    }
    for (Position.Leaving leaving : Positions.UNBONDINGS.byId().all(state)) {
      leaving
          .entries()
          .forEach(entry -> staked.merge(Vault.NOT_BONDED, entry.balance(), BigInteger::add));
    }
    for (Vault vault : Vault.values()) {
      BigInteger due = staked.getOrDefault(vault, BigInteger.ZERO);
      if (!vault.balance(state).equals(due)) {
        faults.add(
            "%s holds %s tokens, but %s are staked there"
                .formatted(vault.accountName, vault.balance(state), due));
      }
    }
    return faults;
  }
}
