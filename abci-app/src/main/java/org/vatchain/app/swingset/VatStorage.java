package org.vatchain.app.swingset;

import java.util.List;
import org.vatchain.app.vstorage.RemovalBudget;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.StorageWriter;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.kernel.api.Action;

/** What a vat's name has below {@code published}. */
public final class VatStorage {
  private VatStorage() {}

  /** Removes it all at once, which its rent has paid for, and ends that rent. */
  public static void clear(Context context, String vat) {
    Weighed state = new Weighed(context.state());
    StoragePath root = new StoragePath(List.of("published", vat));
    boolean cleared;
    do {
      cleared = new StorageWriter(state, new RemovalBudget()).remove(root);
    } while (!cleared);
    bill(context, vat, state.growth());
  }

  static void bill(Context context, String vat, long growth) {
    if (growth != 0 && Billing.ACCOUNTS.find(context.state(), Bytes.of(vat)).isPresent()) {
      context.post(new Action.Stored(vat, growth));
    }
  }
}
