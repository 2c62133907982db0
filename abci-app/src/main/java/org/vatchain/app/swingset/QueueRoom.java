package org.vatchain.app.swingset;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.stream.Stream;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.worker.protocol.VatId;

/** The room in the kernel's inbound queue and in each vat's, as the last block left them. */
final class QueueRoom implements MempoolRule.Room {
  /** A proposer stops well short of a vat's limit, past which the kernel rejects a paid call. */
  private static final int BACKLOG_SHARES = 4;

  private final StateView committed;
  private final Address authority;
  private final KernelParams params;
  private final Multiset<VatId> callsTaken = HashMultiset.create();
  private long taken;
  private long deploymentsTaken;

  QueueRoom(StateView committed, Address authority) {
    this.committed = committed;
    this.authority = authority;
    params = Pace.kernelParams(committed);
  }

  @Override
  public boolean fits(Transaction.Decoded tx) {
    long room = Admission.room(tx, authority);
    return room == 0
        || (Mirror.INBOUND_LENGTH.get(committed) + taken + room <= params.inboundMax()
            && deploymentsTaken + deployments(tx) <= VatMessages.DEPLOYMENTS.max()
            && !callsBusyVat(tx));
  }

  @Override
  public void take(Transaction.Decoded tx) {
    taken += Admission.room(tx, authority);
    deploymentsTaken += deployments(tx);
    vatsCalled(tx).forEach(vat -> callsTaken.add(vat.id()));
  }

  /** A vat is busy once this many calls wait for it, with those that have been taken. */
  long share() {
    return share(params);
  }

  static long share(KernelParams params) {
    return Math.max(1, params.backlogMax() / BACKLOG_SHARES);
  }

  boolean callsBusyVat(Transaction.Decoded tx) {
    return vatsCalled(tx)
        .anyMatch(
            vat ->
                Mirror.callsWaiting(committed, vat.id()) + callsTaken.count(vat.id()) >= share());
  }

  /** A transaction with too many gets a block to itself, and fails there. */
  private long deployments(Transaction.Decoded tx) {
    return tx.allMessages()
        .filter(
            each ->
                each.message() instanceof MsgDeploy && !Admission.isAuthoritys(tx, each, authority))
        .limit(VatMessages.DEPLOYMENTS.max())
        .count();
  }

  /** The living vat of each call that is not the authority's. */
  Stream<Report.VatChanged> vatsCalled(Transaction.Decoded tx) {
    return tx.allMessages()
        .filter(
            each ->
                each.message() instanceof MsgCall && !Admission.isAuthoritys(tx, each, authority))
        .flatMap(each -> Mirror.findVat(committed, ((MsgCall) each.message()).getVat()).stream());
  }
}
