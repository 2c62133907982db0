package org.vatchain.app.chain;

import com.google.common.collect.Comparators;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.protobuf.ByteString;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.coins.PriceQuote;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Transaction;

/**
 * Gives the room in the modules' lines to the highest gas prices, from one block to the next.
 *
 * <p>A transaction bids no more than its signers' earlier ones, since it cannot run before them.
 * Otherwise a high price that will never be paid could crowd others out.
 */
final class Auction {
  /** A transaction's bid, and the places that it needs after those accepted so far. */
  record Entry(Transaction.Decoded tx, Bid bid, List<MempoolRule.Place> places) {}

  private final List<MempoolRule.Lines> lines;
  private final Optional<String> denom;
  private final BidBook book = new BidBook();
  private final Map<Address, Bid> signersBids = new HashMap<>();

  /** What the last block left. Rechecks come in order of arrival, so the new book is too short. */
  private BidBook left = new BidBook();

  Auction(List<MempoolRule> rules, StateView committed, GasPrices minimumGasPrices) {
    lines = rules.stream().map(rule -> rule.linesAfter(committed)).toList();
    denom =
        Stream.concat(
                lines.stream().flatMap(each -> each.feeDenom().stream()),
                minimumGasPrices.prices().keySet().stream())
            .findFirst();
  }

  /** Takes over the bids of the auction before, but for those that a block has since taken. */
  void follow(Auction former, List<ByteString> block) {
    left = former.book;
    block.forEach(tx -> left.remove(Hash.of(tx.toByteArray())));
  }

  /** It holds until the next {@link #accept}. */
  Entry entryOf(Transaction.Decoded tx) {
    return new Entry(
        tx,
        earlierBidsOf(tx).reduce(ownBidOf(tx), Comparators::min),
        lines.stream().flatMap(each -> each.placesOf(tx).stream()).toList());
  }

  /** Why there is no room for a new transaction. */
  Optional<String> refusal(Entry entry) {
    return shortfall(entry, book);
  }

  /** Why a transaction that was accepted has lost its room. */
  Optional<String> eviction(Entry entry) {
    return left.crowdsOut(entry.bid, entry.places)
        ? refusalIfSentAgain(entry).map("it was outbid: "::concat)
        : Optional.empty();
  }

  Optional<String> refusalIfSentAgain(Entry entry) {
    return shortfall(entry, left);
  }

  void accept(Entry entry) {
    book.add(entry.tx.hash(), entry.bid, entry.places);
    entry.tx.signers().forEach(signer -> signersBids.put(signer, entry.bid));
    lines.forEach(each -> each.join(entry.tx));
  }

  /** What a proposal's order depends on. */
  ProposalOrder.Claim claimOf(Transaction.Decoded tx) {
    Multiset<String> work = LinkedHashMultiset.create();
    lines.forEach(each -> work.addAll(each.workOf(tx)));
    return new ProposalOrder.Claim(ownBidOf(tx), tx.signers(), work);
  }

  private Optional<String> shortfall(Entry entry, BidBook rivals) {
    return rivals
        .cutoffFor(entry.places)
        .filter(cutoff -> entry.bid.isBelow(cutoff.bid().raised()))
        .map(
            cutoff ->
                "no room among " + cutoff.line() + "; " + remedy(entry.tx, cutoff.bid().raised()));
  }

  private String remedy(Transaction.Decoded tx, Bid needed) {
    if (denom.isEmpty()) {
      return "send it again later";
    }
    String price = PriceQuote.text(needed.in(denom.get()));
    return earlierBidsOf(tx).anyMatch(bid -> bid.isBelow(needed))
        ? price + ", once its signer's cheaper transactions have left the mempool"
        : price;
  }

  private Bid ownBidOf(Transaction.Decoded tx) {
    return denom.map(each -> Bid.of(tx, each)).orElse(Bid.NOTHING);
  }

  private Stream<Bid> earlierBidsOf(Transaction.Decoded tx) {
    return tx.signers().stream().map(signersBids::get).filter(Objects::nonNull);
  }
}
