package org.vatchain.modules.staking;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;

/**
 * The positions of one kind, which can be listed by either party.
 *
 * @param byId by delegator, validator and rest
 * @param byValidator their ids, by validator, delegator and rest
 * @param <P> the kind
 */
public record Positions<P extends Position>(
    StoreMap<P> byId, StoreMap<Bytes> byValidator, Predicate<P> isEmpty) {
  public static final Positions<Position.Held> DELEGATIONS =
      of("delegation", Position.Held.class, held -> held.shares().signum() == 0);
  static final Positions<Position.Leaving> UNBONDINGS =
      of("unbonding", Position.Leaving.class, leaving -> leaving.entries().isEmpty());
  static final Positions<Position.Moved> REDELEGATIONS =
      of("redelegation", Position.Moved.class, moved -> moved.entries().isEmpty());

  /** Refuses a pair that has none. */
  public static Position.Held delegation(StateView state, Address delegator, Address validator) {
    return DELEGATIONS
        .find(state, delegator, validator)
        .orElseThrow(
            () ->
                StakingError.NO_DELEGATION.because(
                    delegator + " has no stake with " + validator.toString(Candidate.KIND)));
  }

  private static <P extends Position> Positions<P> of(
      String name, Class<P> type, Predicate<P> isEmpty) {
    return new Positions<>(
        StoreMap.of(Candidates.STORE, name + "/", type),
        StoreMap.of(Candidates.STORE, name + "s/", Bytes.class),
        isEmpty);
  }

  public Optional<P> find(StateView state, Address delegator, Address validator) {
    return byId.find(state, Position.idOf(delegator, validator));
  }

  public StoreMap<P> ofDelegator(Address delegator) {
    return byId.under(delegator.lengthPrefixed());
  }

  /** For exports and checks: no block may read all of a validator's. */
  public List<P> allWith(StateView state, Address validator) {
    return byValidator.under(validator.lengthPrefixed()).all(state).stream()
        .map(id -> byId.get(state, id))
        .toList();
  }

  /** What is stored under the id of an empty position, or else that one. */
  P orEmpty(StateView state, P empty) {
    return byId.find(state, empty.id()).orElse(empty);
  }

  /** An empty one is removed. */
  void update(State state, P before, P after) {
    Bytes reversed = Position.idOf(after.validator(), after.delegator()).concat(after.rest());
    if (isEmpty.test(after)) {
      byId.remove(state, after.id());
      byValidator.remove(state, reversed);
    } else {
      byId.put(state, after.id(), after);
      if (isEmpty.test(before)) {
        byValidator.put(state, reversed, after.id());
      }
    }
  }
}
