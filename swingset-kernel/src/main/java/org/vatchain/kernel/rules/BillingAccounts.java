package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.vatchain.kernel.api.BillingAccount;
import org.vatchain.kernel.state.Holdings;
import org.vatchain.kernel.state.KernelPromise;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Lingering;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.VatId;

/** Bills and rent. Each method takes a party, and does nothing for one that is exempt. */
public final class BillingAccounts {
  /** An account that nothing else touches pays its rent this often, unless there are too many. */
  private static final long RENT_INTERVAL_SECONDS = 60;

  private static final int TENANTS_PER_BLOCK_MAX = 20;

  /** A smaller resolution costs more to make than to keep. */
  private static final int LARGE_RESOLUTION_CHARACTERS = 1024;

  /** So that an answer which is on its way cannot pause the vat that asked. */
  private static final long LINGERING_SECONDS = 10;

  private final KernelState state;
  private final Ledger ledger;
  private final Set<String> resumed = new LinkedHashSet<>();

  BillingAccounts(KernelState state, Ledger ledger) {
    this.state = state;
    this.ledger = ledger;
  }

  /** Readies a name's account for a new vat. The debts of vats that left nothing are forgiven. */
  void open(String name) {
    if (state.accounts.get(name) == null) {
      state.accounts.put(name, BillingAccount.opened(state.rent.get(), state.timeSeconds()));
      state.tenants.add(name);
    }
    update(name, old -> old.bytes() == 0 && old.credit() < 0 ? old.funded(-old.credit()) : old);
  }

  boolean isBilled(String party) {
    return state.accounts.get(party) != null;
  }

  boolean isPaused(String party) {
    return spendable(party) <= 0;
  }

  long spendable(String party) {
    BillingAccount account = state.accounts.get(party);
    return account == null ? BillingAccount.CREDIT_MAX : account.spendable();
  }

  /** Whether it owes more than the work of one delivery can explain. */
  public boolean isDeepInDebt(String party) {
    BillingAccount account = state.accounts.get(party);
    return account != null && -account.credit() > state.params.require().deliveryComputronsMax();
  }

  public void bill(String party, long computrons) {
    update(party, account -> account.billed(computrons));
  }

  void fund(String party, long computrons) {
    update(party, account -> account.funded(computrons));
  }

  void earn(String party, long computrons) {
    update(party, account -> account.earned(computrons));
  }

  void grow(String party, long vatBytes, long storageBytes) {
    update(party, account -> account.grown(vatBytes, storageBytes));
  }

  /** Changes what a vat pays rent for. */
  void hold(VatState vat, UnaryOperator<Holdings> change) {
    String payer = vat.payer.get();
    if (payer != null) {
      Holdings before = requireNonNullElse(vat.holdings.get(), Holdings.NONE);
      Holdings after = change.apply(before);
      vat.holdings.set(after.equals(Holdings.NONE) ? null : after);
      grow(payer, after.bytes() - before.bytes(), 0);
    }
  }

  /** Has rent paid for a resolution if it stays: by the vat that made its promise, if that pays. */
  void watch(Resolution resolution, VatState resolver) {
    PromiseRef promise = resolution.promise();
    if (isLarge(resolution)) {
      String maker =
          promise.origin() == 0 ? null : state.vat(new VatId(promise.origin())).payer.get();
      String payer = maker == null ? resolver.payer.get() : maker;
      if (payer != null) {
        state.lingering.add(new Lingering(promise, payer, state.timeSeconds()));
      }
    }
  }

  /** Ends the rent of a resolution that has been freed. */
  void freed(Resolution resolution) {
    String payer = isLarge(resolution) ? state.rented.remove(resolution.promise()) : null;
    if (payer != null) {
      grow(payer, -resolution.data().body().length(), 0);
    }
  }

  /** Takes the rent of some accounts that have not paid lately, and returns their names. */
  List<String> collectRent() {
    rentLingering();
    List<String> visited = new ArrayList<>();
    for (long left = Math.min(TENANTS_PER_BLOCK_MAX, state.tenants.size()); left > 0; left--) {
      String name = state.tenants.remove();
      state.tenants.add(name);
      BillingAccount account = state.accounts.require(name);
      if (account.bytes() > 0 && state.timeSeconds() - account.seconds() >= RENT_INTERVAL_SECONDS) {
        update(name, UnaryOperator.identity());
        visited.add(name);
      }
    }
    return visited;
  }

  /** Has what waits for a name's funds looked at again, since its vat has ended. */
  void abandon(String name) {
    if (isBilled(name)) {
      resumed.add(name);
    }
  }

  /** The accounts that have stopped being paused since the last call. */
  List<String> takeResumed() {
    List<String> names = List.copyOf(resumed);
    resumed.clear();
    return names;
  }

  private void rentLingering() {
    while (!state.lingering.isEmpty()
        && state.timeSeconds() - state.lingering.get(0).sinceSeconds() >= LINGERING_SECONDS) {
      Lingering old = state.lingering.remove();
      KernelPromise entry = state.promises.get(old.promise());
      if (entry != null && entry.resolution() != null) {
        state.rented.put(old.promise(), old.payer());
        grow(old.payer(), entry.resolution().data().body().length(), 0);
      }
    }
  }

  private static boolean isLarge(Resolution resolution) {
    return resolution.data().body().length() > LARGE_RESOLUTION_CHARACTERS;
  }

  private void update(String party, UnaryOperator<BillingAccount> change) {
    BillingAccount before = state.accounts.get(party);
    if (before != null) {
      BillingAccount after = change.apply(before.at(state.timeSeconds(), state.rent.get()));
      state.accounts.put(party, after);
      ledger.changed(party);
      if (before.isPaused() && !after.isPaused()) {
        resumed.add(party);
      }
    }
  }
}
