package org.vatchain.kernel;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.store.StoreCopy;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.TrialResult;
import org.vatchain.kernel.rules.Callee;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.worker.protocol.Workers;

/** Tries calls on copies of vats, from any thread. It reads the kernel's files, not the kernel. */
public final class Trials {
  private static final int CALLEES_MAX = 1024;

  private record Key(Hash kernel, String vat) {}

  private final Path directory;
  private final Workers workers;
  private final Cache<Key, Callee> callees =
      CacheBuilder.newBuilder().maximumSize(CALLEES_MAX).build();

  Trials(Path directory, Workers workers) {
    this.directory = directory;
    this.workers = workers;
  }

  /**
   * Gives calls to one vat their first deliveries, in order, and keeps nothing. There are fewer
   * results than calls if they took too much time or memory.
   *
   * @param step the kernel's, after which the copy is made. It must be committed, and not retired
   * @param hash the kernel's hash after it
   * @throws LocalFault if no copy can be had
   */
  public List<TrialResult> run(long step, Hash hash, List<Action.Call> calls, long computronsMax) {
    String vat = calls.get(0).vat();
    Key key = new Key(hash, vat);
    Callee callee = callees.getIfPresent(key);
    if (callee == null) {
      try (StoreCopy store = StoreCopy.open(directory, step, hash)) {
        callee =
            Callee.find(new KernelState(store), vat)
                .orElseThrow(() -> new BadInput("there is no vat named " + Excerpt.quote(vat)));
      }
      callees.put(key, callee);
    }
    return callee.tryCalls(calls, computronsMax, workers);
  }
}
