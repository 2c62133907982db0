package org.vatchain.app.swingset;

import java.util.Optional;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.proto.v1.MsgCall;

/** The room in the kernel's inbound queue and in each vat's, as the last block left them. */
final class QueueRoom implements MempoolRule.Room {
  /** So that the callers of one slow vat cannot use up the backlog that all vats share. */
  private static final int BACKLOG_SHARES = 4;

  private final StateView committed;
  private final Address authority;
  private final KernelParams params;
  private long taken;

  QueueRoom(StateView committed, Address authority) {
    this.committed = committed;
    this.authority = authority;
    params = SwingsetParams.CURRENT.get(committed).kernel();
  }

  @Override
  public boolean fits(Transaction.Decoded tx) {
    long room = Admission.room(tx, authority);
    return room == 0
        || (Mirror.INBOUND_LENGTH.get(committed) + taken + room <= params.inboundMax()
            && busyVat(tx).isEmpty());
  }

  @Override
  public void take(Transaction.Decoded tx) {
    taken += Admission.room(tx, authority);
  }

  /** Refuses a call to a vat that has its share of the backlog, unless the authority sends it. */
  Optional<SdkError> busyVat(Transaction.Decoded tx) {
    long share = Math.max(1, params.backlogMax() / BACKLOG_SHARES);
    return tx.allMessages()
        .filter(each -> each.message() instanceof MsgCall && !each.signer().equals(authority))
        .map(each -> ((MsgCall) each.message()).getVat())
        .distinct()
        .filter(
            name ->
                Mirror.findVat(committed, name)
                    .filter(vat -> vat.inputQueueLength() >= share)
                    .isPresent())
        .findFirst()
        .map(
            name ->
                ErrorCode.MEMPOOL_FULL.because(
                    "the vat "
                        + Text.quote(name)
                        + " has "
                        + share
                        + " or more deliveries waiting"));
  }
}
