package org.vatchain.app.swingset;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Transaction;

/**
 * The lines in which actions wait for a block: one for each vat, and one for all of them. By
 * default they hold 20,000 transactions at one price, and CometBFT's mempool 25,000, so a higher
 * bid still gets this far.
 *
 * <p>A call to a busy vat is <em>held</em>, and so are its signers' later transactions. Those may
 * never run or pay, so they have lines of their own, where no price takes room from one that can.
 */
final class VatLines implements MempoolRule.Lines {
  private static final String INBOUND = "the actions for the kernel's inbound queue";
  private static final String HELD = "the transactions that wait for busy vats";

  /** Without a line for each made-up name, whose turns would crowd out the real vats'. */
  private static final String OTHER = "the actions that call no running vat";

  private static final int INBOUND_BLOCKS = 2;

  /** Floods leave a block's worth to the vats whose own lines are under a tenth full. */
  private static final int INBOUND_BLOCKS_IF_QUIET = 3;

  private static final int QUIET_PARTS = 10;
  private static final int HELD_SHARES = 4;

  /** A proposer sees only the mempool's earliest block of bytes, which held ones must not fill. */
  private static final int HELD_BYTES_PER_PLACE = 1024;

  private final Address authority;
  private final SwingsetParams params;
  private final QueueRoom room;
  private final Multiset<String> joined = HashMultiset.create();
  private final Set<Address> heldSigners = new HashSet<>();

  VatLines(StateView committed, Address authority) {
    this.authority = authority;
    params = SwingsetParams.CURRENT.get(committed);
    room = new QueueRoom(committed, authority);
  }

  @Override
  public Optional<String> feeDenom() {
    return Coins.parse(params.actionFee()).amounts().keySet().stream().findFirst();
  }

  @Override
  public List<MempoolRule.Place> placesOf(Transaction.Decoded tx) {
    return isHeld(tx) ? heldPlaces(workOf(tx), tx.size()) : readyPlaces(workOf(tx));
  }

  @Override
  public void join(Transaction.Decoded tx) {
    if (isHeld(tx)) {
      heldSigners.addAll(tx.signers());
      heldSigners.remove(authority);
    } else {
      joined.addAll(workOf(tx));
      room.take(tx);
    }
  }

  @Override
  public Multiset<String> workOf(Transaction.Decoded tx) {
    Multiset<String> work = LinkedHashMultiset.create();
    room.vatsCalled(tx)
        .forEach(vat -> work.add("the calls to " + Text.quote(vat.name()) + " (" + vat.id() + ")"));
    work.add(OTHER, Math.toIntExact(Admission.room(tx, authority)) - work.size());
    return work;
  }

  private boolean isHeld(Transaction.Decoded tx) {
    return !Collections.disjoint(heldSigners, tx.signers()) || room.callsBusyVat(tx);
  }

  private List<MempoolRule.Place> readyPlaces(Multiset<String> work) {
    if (work.isEmpty()) {
      return List.of();
    }
    List<MempoolRule.Place> places = new ArrayList<>();
    work.forEachEntry(
        (line, size) -> places.add(new MempoolRule.Place(line, capacityOf(line), size)));
    boolean quiet =
        places.stream()
            .allMatch(
                place ->
                    joined.count(place.line()) + place.size()
                        <= Math.max(1, place.capacity() / QUIET_PARTS));
    long blocks = quiet ? INBOUND_BLOCKS_IF_QUIET : INBOUND_BLOCKS;
    places.add(new MempoolRule.Place(INBOUND, blocks * inboundMax(), work.size()));
    return places;
  }

  private List<MempoolRule.Place> heldPlaces(Multiset<String> work, int bytes) {
    int bulk = IntMath.divide(bytes, HELD_BYTES_PER_PLACE, RoundingMode.UP);
    List<MempoolRule.Place> places = new ArrayList<>();
    work.forEachEntry(
        (line, size) ->
            places.add(
                new MempoolRule.Place(
                    line + " that wait for a busy vat",
                    Math.max(1, capacityOf(line) / HELD_SHARES),
                    Math.max(size, bulk))));
    places.add(new MempoolRule.Place(HELD, inboundMax(), Math.max(work.size(), bulk)));
    return places;
  }

  private long capacityOf(String line) {
    return line.equals(OTHER) ? inboundMax() : Math.min(room.share(), inboundMax());
  }

  private long inboundMax() {
    return params.kernel().inboundMax();
  }
}
