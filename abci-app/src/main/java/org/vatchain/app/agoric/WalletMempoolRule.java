package org.vatchain.app.agoric;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.kernel.state.Place;

/** Holds wallets' actions back while the kernel has no room for them. Calls to vats go past. */
record WalletMempoolRule() implements MempoolRule {
  private static final String LINE = "the actions for smart wallets";

  @Override
  public Optional<SdkError> refusal(Transaction.Decoded tx, StateView committed) {
    return WalletAdmission.room(tx, committed) > WalletAdmission.WAITING_MAX
        ? Optional.of(WalletAdmission.full())
        : Optional.empty();
  }

  @Override
  public Lines linesAfter(StateView committed) {
    return new Lines() {
      @Override
      public Optional<String> feeDenom() {
        return Optional.empty();
      }

      @Override
      public List<Place> placesOf(Transaction.Decoded tx) {
        long room = WalletAdmission.room(tx, committed);
        return room == 0 ? List.of() : List.of(new Place(LINE, WalletAdmission.WAITING_MAX, room));
      }

      @Override
      public void join(Transaction.Decoded tx) {}

      @Override
      public Multiset<String> workOf(Transaction.Decoded tx) {
        return WalletAdmission.actionsOf(tx)
            .map(each -> "the wallet of " + each.signer())
            .collect(ImmutableMultiset.toImmutableMultiset());
      }
    };
  }

  @Override
  public List<Room> roomsAfter(StateView committed) {
    return List.of(
        new Room() {
          private long taken = Bridge.waiting(committed);

          @Override
          public boolean fits(Transaction.Decoded tx) {
            long room = WalletAdmission.room(tx, committed);
            return room == 0 || taken + room <= WalletAdmission.WAITING_MAX;
          }

          @Override
          public void take(Transaction.Decoded tx) {
            taken += WalletAdmission.room(tx, committed);
          }
        });
  }

  @Override
  public boolean canRun(Transaction.Decoded tx) {
    return true;
  }
}
