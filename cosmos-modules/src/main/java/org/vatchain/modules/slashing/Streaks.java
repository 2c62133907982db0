package org.vatchain.modules.slashing;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.proto.slashing.ValidatorSigningInfo;

/**
 * The keys that the last block counted, and since when each has been counted without a break. A
 * key's {@link Attendance} leaves its streak out, so a block that all have signed writes nothing.
 */
public record Streaks(List<Streak> all) {
  /** From the block {@code first} on. */
  public record Streak(Address voter, long first) {}

  private static final Item<Streaks> STORED = Item.of(Attendance.STORE, "streaks", Streaks.class);

  /** The first block of each. */
  static Map<Address, Long> read(StateView state) {
    Map<Address, Long> firsts = new LinkedHashMap<>();
    STORED
        .find(state)
        .ifPresent(stored -> stored.all.forEach(each -> firsts.put(each.voter, each.first)));
    return firsts;
  }

  static void write(State state, Map<Address, Long> firsts) {
    STORED.set(
        state,
        new Streaks(
            firsts.entrySet().stream()
                .map(each -> new Streak(each.getKey(), each.getValue()))
                .toList()));
  }

  /** Gives a key's attendance as the SDK shows it, with its streak counted in. */
  static Function<Address, ValidatorSigningInfo> signingInfos(StateView state) {
    Map<Address, Long> firsts = read(state);
    long next = ChainState.LAST_BLOCK.get(state).height() + 1;
    return voter ->
        Attendance.BY_VOTER
            .get(state, voter.bytes())
            .countedMore(next - firsts.getOrDefault(voter, next))
            .toProto(voter);
  }
}
