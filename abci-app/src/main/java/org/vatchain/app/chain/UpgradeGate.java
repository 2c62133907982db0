package org.vatchain.app.chain;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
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
   * Gives the settings with the upgrade height that holds, or refuses. It migrates no file, opens
   * no kernel and reaches no worker, so a refusal leaves the home as the earlier release can open
   * it.
   *
   * @param decidesAlone whether this node alone decides the block after a state
   */
  public static AppConfig settle(
      Home home, AppConfig config, Release release, Predicate<StateView> decidesAlone) {
    try (DirectoryLock ignored = DirectoryLock.acquire(home.data())) {
      new Staging(home.data()).recover();
      try (MerkleStore store = MerkleStore.openUnmigrated(home.host(), release.stores())) {
        StateView state = store.latest();
        if (store.heights().latest() == 0 || appVersion(state, release) == release.appVersion()) {
          return config;
        }
        long next = store.heights().latest() + 1;
        long height = config.get(AppConfig.UPGRADE_HEIGHT);

        if (height == 0
            && (isAgreed(home, release, next)
                || (Upgrades.plan(state).isEmpty() && decidesAlone.test(state)))) {
          height = next;
        }
        require(state, release, height);
        HomeFiles.write(home.host().resolve(AGREED_HEIGHT), agreement(release, next));
        LOG.info("block {} takes the chain to app version {}", next, release.appVersion());
        return config.with(AppConfig.UPGRADE_HEIGHT, next);
      }
    }
  }

  /**
   * Refuses to change a home that is still an earlier release's. Opening it to write would migrate
   * its files, and that release could then no longer run it.
   *
   * @param verb what is to be done, such as "roll it back"
   */
  public static void requireOwn(Home home, Release release, String verb) {
    try (MerkleStore store = MerkleStore.openUnmigrated(home.host(), release.stores())) {
      long last = store.heights().latest();
      if (last == 0 || appVersion(store.latest(), release) == release.appVersion()) {
        return;
      }
      throw new BadInput(
          isAgreed(home, release, last + 1)
              ? "block %s upgrades this home, and vatd %s cannot %s until it has run that block"
                  .formatted(last + 1, release.name(), verb)
              : "this home has not been upgraded to vatd %s, so %s with the release that runs it"
                  .formatted(release.name(), verb));
    }
  }

  /**
   * Refuses a rollback whose next block this release could not run. The earlier release could not
   * either, since the files have been migrated.
   *
   * @param next the state after the first block that is to be undone
   */
  public static void requireNoUpgradeBetween(StateView next, StateView latest, Release release) {
    if (appVersion(next, release) < appVersion(latest, release)) {
      long upgraded = Upgrades.appliedHeight(latest, release.planName());
      throw new BadInput(
          "block %s upgraded this home, so it cannot roll back below height %s"
              .formatted(upgraded, upgraded - 1));
    }
  }

  /** The state's app version. One from a later release is refused. */
  @CanIgnoreReturnValue
  public static long appVersion(StateView state, Release release) {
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

  private static boolean isAgreed(Home home, Release release, long height) {
    Path agreed = home.host().resolve(AGREED_HEIGHT);
    return Files.exists(agreed) && TextFiles.read(agreed).equals(agreement(release, height));
  }

  private static String agreement(Release release, long height) {
    return release.appVersion() + " at " + height + "\n";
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
    return "To upgrade at %s, first undo the later blocks with the earlier release: vatd rollback --height %s"
        .formatted(height, height - 1);
  }
}
