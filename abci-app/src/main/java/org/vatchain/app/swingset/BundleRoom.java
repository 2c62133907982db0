package org.vatchain.app.swingset;

import com.google.common.primitives.Longs;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.modules.authz.Authorizations;

/** The bytes of bundles that a proposal still has room for. */
final class BundleRoom implements MempoolRule.Room {
  private final StateView committed;
  private final Address authority;
  private final SwingsetParams params;
  private long bytesLeft = BundleClaims.QUOTA.max();

  BundleRoom(StateView committed, Address authority) {
    this.committed = committed;
    this.authority = authority;
    params = SwingsetParams.CURRENT.get(committed);
  }

  @Override
  public boolean fits(Transaction.Decoded tx) {
    return bytesOf(tx) <= bytesLeft;
  }

  @Override
  public void take(Transaction.Decoded tx) {
    bytesLeft -= bytesOf(tx);
  }

  /** A claim without the right or the gas to unpack takes no room, or it could crowd others out. */
  private long bytesOf(Transaction.Decoded tx) {
    long max = BundleClaims.QUOTA.max();
    long claimed =
        BundleClaims.of(
            tx.allMessages()
                .filter(
                    each ->
                        mayInstall(each.signer())
                            && Authorizations.hasConsent(committed, tx, each)),
            committed,
            max);
    return Longs.min(claimed, tx.gasLimit() / BundleMessages.GAS_PER_BUNDLE_BYTE, max);
  }

  private boolean mayInstall(Address signer) {
    return params.anyoneMayDeploy()
        || Bridge.isOpen(committed)
        || params.deployers().contains(signer)
        || signer.equals(authority);
  }
}
