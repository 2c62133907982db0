package org.vatchain.app.chain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.release.Release;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.store.MerkleStore;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.modules.upgrade.UpgradePlan;
import org.vatchain.modules.upgrade.Upgrades;
import org.vatchain.sync.Staging;

/**
 * Decides whether this release may run a home's next block. It may if the state is its own, or if
 * every node will migrate in that same block.
 */
public final class UpgradeGate {
  private static final Logger LOG = LoggerFactory.getLogger(UpgradeGate.class);

  /** Beside the host's store: the height that was agreed, so that a restart needs no option. */
  private static final String AGREED_HEIGHT = "upgrade-height";

  private UpgradeGate() {}

  /**
   * Gives the settings with the upgrade height that holds, or refuses. It opens no kernel and
   * reaches no worker, so a refusal leaves the home as the earlier release can open it.
   *
   * @param decidesAlone whether this node alone decides the block after a state
   */
  public static AppConfig settle(
      Home home, AppConfig config, Release release, Predicate<StateView> decidesAlone) {
    try (DirectoryLock ignored = DirectoryLock.acquire(home.data())) {
      new Staging(home.data()).recover();
      try (MerkleStore store = MerkleStore.open(Disk.DURABLE, home.host(), release.stores())) {
        StateView state = store.latest();
        if (store.heights().latest() == 0 || appVersion(state, release) == release.appVersion()) {
          return config;
        }
        long next = store.heights().latest() + 1;
        long height = config.get(AppConfig.UPGRADE_HEIGHT);
        Path agreed = home.host().resolve(AGREED_HEIGHT);
        String record = release.appVersion() + " at " + next + "\n";
        if (height == 0
            && ((Files.exists(agreed) && TextFiles.read(agreed).equals(record))
                || (Upgrades.plan(state).isEmpty() && decidesAlone.test(state)))) {
          height = next;
        }
        require(state, release, height);
        HomeFiles.write(agreed, record);
        LOG.info("block {} takes the chain to app version {}", next, release.appVersion());
        return config.with(AppConfig.UPGRADE_HEIGHT, next);
      }
    }
  }

  /** The state's app version. One from a later release is refused. */
  static long appVersion(StateView state, Release release) {
    long version = ChainState.IDENTITY.get(state).appVersion();
    if (version > release.appVersion()) {
      throw new BadInput(
          "this home has app version %s, from a later release; vatd %s runs app version %s"
              .formatted(version, release.name(), release.appVersion()));
    }
    return version;
  }

  /** Refuses to migrate a state, unless a plan or {@code upgradeHeight} names its next block. */
  static void require(StateView state, Release release, long upgradeHeight) {
    long last = ChainState.LAST_BLOCK.get(state).height();
    Optional<UpgradePlan> plan =
        Upgrades.plan(state).filter(each -> each.name().equals(release.planName()));
    long height = plan.map(UpgradePlan::height).orElse(upgradeHeight);
    if (height != last + 1) {
      throw new BadInput(
          "this home is at height %s and app version %s, and vatd %s runs app version %s. %s"
              .formatted(
                  last,
                  ChainState.IDENTITY.get(state).appVersion(),
                  release.name(),
                  release.appVersion(),
                  remedy(last, height, plan.isPresent())));
    }
  }

  /** A store that the state lacks would join the app hash on this node alone. */
  static void requireSameStores(StateView state, ModuleSet modules) {
    for (StoreKey store : modules.stores().keys()) {
      Optional<Long> format = ChainState.formatOf(store).find(state);
      if (format.isEmpty()) {
        throw new BadInput(
            "this vatd has a store, %s, that app version %s lacks; a new store needs a new app version"
                .formatted(store, modules.appVersion()));
      } else if (format.get() > ChainState.STORE_FORMAT) {
        throw new BadInput(
            "the store %s has format %s, and this vatd reads format %s"
                .formatted(store, format.get(), ChainState.STORE_FORMAT));
      }
    }
  }

  private static String remedy(long last, long height, boolean planned) {
    if (height == 0) {
      return "Every node must change in the same block: stop the earlier release with --halt-height H,"
          + " and start this one with --upgrade-height H+1. If the chain stopped here, that is --upgrade-height "
          + (last + 1);
    } else if (planned) {
      return "Run the earlier release until it stops for the plan, at height " + height;
    } else if (height > last) {
      return "To upgrade at %s, first run the earlier release with --halt-height %s"
          .formatted(height, height - 1);
    }
    return "To upgrade at %s, first undo the later blocks: vatd rollback --height %s"
        .formatted(height, height - 1);
  }
}
