package org.vatchain.app.chain;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.vatchain.cosmos.crypto.Address;

/**
 * The order of a proposal: the highest bid first, then in turns among those who are given work, so
 * that a flood for one vat keeps no other waiting, and then by arrival. A transaction ranks no
 * higher than its signers' earlier ones, and so never passes them.
 */
final class ProposalOrder {
  /** What a transaction bids, and how much work it gives to whom. */
  record Claim(Bid bid, List<Address> signers, Multiset<String> work) {}

  private record Ranked<T>(T tx, Bid bid, long turn) {}

  private ProposalOrder() {}

  static <T> List<T> of(List<T> arrivals, Function<T, Claim> claimOf) {
    Map<Address, Ranked<T>> latest = new HashMap<>();
    Map<Bid, Multiset<String>> workAtBid = new HashMap<>();
    List<Ranked<T>> all = new ArrayList<>();
    for (T tx : arrivals) {
      Claim claim = claimOf.apply(tx);
      List<Ranked<T>> earlier =
          claim.signers().stream().map(latest::get).filter(Objects::nonNull).toList();
      Bid bid = earlier.stream().map(Ranked::bid).reduce(claim.bid(), Comparators::min);
      Multiset<String> work = workAtBid.computeIfAbsent(bid, unused -> HashMultiset.create());
      work.addAll(claim.work());
      long turn =
          LongStream.concat(
                  claim.work().elementSet().stream().mapToLong(work::count),
                  earlier.stream().filter(each -> each.bid().equals(bid)).mapToLong(Ranked::turn))
              .reduce(1, Math::max);
      Ranked<T> ranked = new Ranked<>(tx, bid, turn);
      claim.signers().forEach(signer -> latest.put(signer, ranked));
      all.add(ranked);
    }
    all.sort(
        Comparator.<Ranked<T>, Bid>comparing(Ranked::bid)
            .reversed()
            .thenComparingLong(Ranked::turn));
    return all.stream().map(Ranked::tx).toList();
  }
}
