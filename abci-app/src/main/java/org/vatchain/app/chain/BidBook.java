package org.vatchain.app.chain;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.module.MempoolRule;

/** The room that accepted transactions take in each line, by what they bid. */
final class BidBook {
  /** The lowest bid that a line has no room behind. */
  record Cutoff(String line, Bid bid) {}

  private record Entry(Bid bid, List<MempoolRule.Place> places) {}

  private final Map<Hash, Entry> entries = new HashMap<>();
  private final Map<String, NavigableMap<Bid, Long>> lines = new HashMap<>();

  void add(Hash tx, Bid bid, List<MempoolRule.Place> places) {
    remove(tx);
    Entry entry = new Entry(bid, places);
    entries.put(tx, entry);
    count(entry, 1);
  }

  void remove(Hash tx) {
    Entry entry = entries.remove(tx);
    if (entry != null) {
      count(entry, -1);
    }
  }

  /** What a newcomer must outbid to get all of these places, unless there is room for it. */
  Optional<Cutoff> cutoffFor(List<MempoolRule.Place> places) {
    return highest(places, place -> place.capacity() - place.size());
  }

  /** Whether higher bids, each enough to take its room, fill one of a transaction's lines. */
  boolean crowdsOut(Bid bid, List<MempoolRule.Place> places) {
    return highest(places, place -> place.capacity() - 1)
        .filter(cutoff -> !cutoff.bid().isBelow(bid.raised()))
        .isPresent();
  }

  private Optional<Cutoff> highest(
      List<MempoolRule.Place> places, ToLongFunction<MempoolRule.Place> aheadMax) {
    return places.stream()
        .flatMap(place -> cutoff(place.line(), aheadMax.applyAsLong(place)).stream())
        .max(Comparator.comparing(Cutoff::bid));
  }

  private Optional<Cutoff> cutoff(String line, long aheadMax) {
    long ahead = 0;
    for (Map.Entry<Bid, Long> level : levelsOf(line).entrySet()) {
      ahead += level.getValue();
      if (ahead > aheadMax) {
        return Optional.of(new Cutoff(line, level.getKey()));
      }
    }
    return Optional.empty();
  }

  private void count(Entry entry, int sign) {
    for (MempoolRule.Place place : entry.places()) {
      levelsOf(place.line()).merge(entry.bid(), sign * place.size(), Long::sum);
    }
  }

  /** From the highest bid down. */
  private NavigableMap<Bid, Long> levelsOf(String line) {
    return lines.computeIfAbsent(line, unused -> new TreeMap<>(Comparator.reverseOrder()));
  }
}
