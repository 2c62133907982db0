package org.vatchain.node.home;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.store.Head;
import org.vatchain.cdp.store.StoreReader;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.store.Heights;
import org.vatchain.cosmos.store.HostReader;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.remote.placement.Placement;
import org.vatchain.worker.protocol.VatId;

/**
 * The host's, the kernel's and the vats' databases in a stopped home. It reads only their heads,
 * which is quick at any size, and migrates nothing.
 */
final class AppStores implements AutoCloseable {
  private static final String DATABASE = "state.sqlite";

  /** The genesis and the first block, which a crash can leave in the kernel alone. */
  private static final long FIRST_COMMIT_STEPS = 2;

  private static final int VATS_LISTED_MAX = 5;

  private final Home home;
  private final KernelFiles files;
  private final @Nullable HostReader host;

  /** A host's database that cannot be opened is {@link Damage}. */
  AppStores(Home home) {
    this.home = home;
    files = new KernelFiles(home.kernel());
    host =
        Database.isBlank(hostFile())
            ? null
            : HostReader.open(home.host(), Release.CURRENT.stores());
  }

  Path hostFile() {
    return home.host().resolve(DATABASE);
  }

  Heights heights() {
    return host == null ? new Heights(0, 0, 0) : host.heights();
  }

  /** A height that the host retains. */
  StoreView at(long height) {
    return requireNonNull(host).at(height);
  }

  /** That of the host's state, if it has any. */
  Optional<String> chainId() {
    long height = heights().latest();
    return height == 0
        ? Optional.empty()
        : Optional.of(ChainState.IDENTITY.get(at(height)).chainId());
  }

  /** The last step that the kernel has committed, or 0 if it holds nothing. */
  long kernelStep() {
    if (Database.isBlank(files.kernel().resolve(DATABASE))) {
      return 0;
    }
    try (StoreReader kernel = StoreReader.open(files.kernel())) {
      return kernel.latest().step();
    }
  }

  /** The parts that lack what the host names for them at a height, where 0 is the genesis. */
  List<Finding> misfitsAt(long height) {
    if (height == 0) {
      return kernelStep() > FIRST_COMMIT_STEPS
          ? List.of(Finding.lost("host", hostFile()))
          : List.of();
    }
    StoreView state = at(height);
    Mirror.KernelState kernel = Mirror.KERNEL.get(state);
    Optional<Finding> ofKernel =
        misfit("kernel", files.kernel(), kernel.step(), kernel.hash(), height);
    if (ofKernel.isPresent()) {
      return List.of(ofKernel.get());
    }
    Set<VatId> remote = Placement.remoteVats(home.kernel());
    return Mirror.VATS.ids(state, Integer.MAX_VALUE).stream()
        .map(id -> Mirror.VATS.get(state, id))
        .filter(vat -> vat.step() > 0 && !remote.contains(vat.id()))
        .map(
            vat -> misfit(vat.id().toString(), files.vat(vat.id()), vat.step(), vat.hash(), height))
        .flatMap(Optional::stream)
        .limit(VATS_LISTED_MAX)
        .toList();
  }

  @Override
  public void close() {
    if (host != null) {
      host.close();
    }
  }

  /** A store that is ahead is no misfit while it can go back to the step. */
  private Optional<Finding> misfit(String part, Path directory, long step, Hash hash, long height) {
    Path file = directory.resolve(DATABASE);
    try (StoreReader store = StoreReader.open(directory)) {
      Head head = store.headAt(step);
      long latest = store.latest().step();
      if (head != null && head.hash().equals(hash)) {
        return Optional.empty();
      } else if (latest == 0) {
        return Optional.of(Finding.lost(part, file));
      }
      String origin =
          head != null ? "another history" : latest < step ? "an earlier time" : "a later time";
      String problem = "%s is from %s than %s, which is at height %s";
      return Optional.of(
          new Finding(part, problem.formatted(directory, origin, home.host(), height)));
    } catch (Damage damage) {
      return Optional.of(new Finding(part, String.valueOf(damage.getMessage())));
    } catch (LocalFault unopened) {
      if (!Database.isBlank(file)) {
        throw unopened;
      }
      return Optional.of(Finding.lost(part, file));
    }
  }
}
