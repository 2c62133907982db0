package org.vatchain.modules.bank;

import com.google.common.collect.Sets;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;

/** Adds up all balances. Each denomination's must come to its supply. */
public final class SupplyCheck {

  private SupplyCheck() {}

  public static List<String> faults(StateView state) {
    Map<String, BigInteger> held =
        totals(state, Bank.BALANCES, id -> id.skip(1 + Byte.toUnsignedInt(id.array()[0])));
    Map<String, BigInteger> supply = totals(state, Bank.SUPPLY, id -> id);
    List<String> faults = new ArrayList<>();
    for (String denom : new TreeSet<>(Sets.union(held.keySet(), supply.keySet()))) {
      BigInteger sum = held.getOrDefault(denom, BigInteger.ZERO);
      BigInteger due = supply.getOrDefault(denom, BigInteger.ZERO);
      if (!sum.equals(due)) {
        faults.add(
            "the balances add up to %s%s, but the supply is %s%s"
                .formatted(sum, denom, due, denom));
      }
    }
    return faults;
  }

  private static Map<String, BigInteger> totals(
      StateView state, StoreMap<BigInteger> table, UnaryOperator<Bytes> denomOf) {
    Map<String, BigInteger> totals = new TreeMap<>();
    table.forEachId(
        state,
        Bytes.EMPTY,
        id -> totals.merge(denomOf.apply(id).text(), table.get(state, id), BigInteger::add));
    return totals;
  }
}
