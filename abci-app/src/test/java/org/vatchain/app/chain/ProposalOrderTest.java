package org.vatchain.app.chain;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Comparators;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.crypto.Address;

class ProposalOrderTest {
  private record Tx(int arrival, ProposalOrder.Claim claim) {}

  static IntStream seeds() {
    return IntStream.range(0, 50);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void nothingPassesItsSignersOrAHigherBidThatCouldRun(int seed) {
    Random random = new Random(seed);
    List<Tx> arrivals = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      List<Address> signers =
          random.ints(1 + random.nextInt(2), 0, 10 + 4 * seed).mapToObj(n -> signer(n)).toList();
      Multiset<String> work = HashMultiset.create();
      random.ints(random.nextInt(4), 0, 4).forEach(vat -> work.add("vat" + vat));
      arrivals.add(new Tx(i, new ProposalOrder.Claim(bid(random.nextInt(5)), signers, work)));
    }
    List<Tx> left = new ArrayList<>(arrivals);
    for (Tx next : ProposalOrder.of(arrivals, Tx::claim)) {
      List<Tx> runnable = runnable(left);
      assertThat(runnable)
          .contains(next)
          .noneMatch(tx -> next.claim().bid().isBelow(cap(tx, arrivals)));
      left.remove(next);
    }
    assertThat(left).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void atOnePriceVatsTakeTurnsAndEachKeepsItsOrderOfArrival(int seed) {
    Random random = new Random(seed);
    List<Tx> arrivals = new ArrayList<>();
    Map<Multiset<String>, Deque<Tx>> lines = new HashMap<>();
    for (int i = 0; i < 100; i++) {
      Multiset<String> work = ImmutableMultiset.of(i < 60 ? "flooded" : "vat" + random.nextInt(5));
      arrivals.add(new Tx(i, new ProposalOrder.Claim(bid(1), List.of(signer(i)), work)));
      lines.computeIfAbsent(work, unused -> new ArrayDeque<>()).add(arrivals.get(i));
    }
    List<Tx> expected = new ArrayList<>();
    while (expected.size() < arrivals.size()) {
      lines.values().stream()
          .map(Deque::poll)
          .filter(Objects::nonNull)
          .sorted(Comparator.comparingInt(Tx::arrival))
          .forEach(expected::add);
    }
    assertThat(ProposalOrder.of(arrivals, Tx::claim)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0.000000000000000001",
    "0.000000000000000001, 0.000000000000000002",
    "0.01009, 0.011",
    "0.025, 0.028",
    "0.099, 0.11",
    "1000, 1100"
  })
  void aRaiseIsATenthOrMoreAndCanBeWrittenAsAGasPrice(BigDecimal price, String raised) {
    assertThat(new Bid(price).raised().in("ubld")).hasToString(raised + "ubld");
    assertThat(GasPrices.parse(raised + "ubld").prices()).hasSize(1);
  }

  /** Those that wait for no earlier transaction of their signers. */
  private static List<Tx> runnable(List<Tx> left) {
    return left.stream().filter(tx -> before(tx, left).findAny().isEmpty()).toList();
  }

  /** The least bid on the way to a transaction. */
  private static Bid cap(Tx tx, List<Tx> arrivals) {
    Set<Address> signers = new HashSet<>(tx.claim().signers());
    Bid least = tx.claim().bid();
    for (Tx earlier : Lists.reverse(arrivals.subList(0, tx.arrival()))) {
      if (!Collections.disjoint(signers, earlier.claim().signers())) {
        signers.addAll(earlier.claim().signers());
        least = Comparators.min(least, earlier.claim().bid());
      }
    }
    return least;
  }

  private static Stream<Tx> before(Tx tx, List<Tx> others) {
    return others.stream()
        .filter(other -> other.arrival() < tx.arrival())
        .filter(other -> !Collections.disjoint(other.claim().signers(), tx.claim().signers()));
  }

  private static Address signer(int number) {
    return new Address(Bytes.of("signer " + number));
  }

  private static Bid bid(int price) {
    return new Bid(BigDecimal.valueOf(price));
  }
}
