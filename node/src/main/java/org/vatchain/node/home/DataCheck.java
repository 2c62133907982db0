package org.vatchain.node.home;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.chain.Retention;
import org.vatchain.app.chain.UpgradeGate;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.app.release.Version;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.Hash;
import org.vatchain.node.cometbft.CometDatabases;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometRecords;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.sync.Manifest;
import org.vatchain.sync.SnapshotFile;
import org.vatchain.sync.SnapshotStore;

/**
 * Whether CometBFT's databases, the host, the kernel and the vats are of one chain and one time,
 * and if not, the mildest remedy that this home allows.
 */
final class DataCheck {
  private final Home home;
  private final GenesisDocument genesis;
  private final UnaryOperator<String> command;
  private final CometDatabases databases;
  private final List<Finding> findings = new ArrayList<>();

  /** None if CometBFT's blocks are not here to be judged, or cannot be used. */
  private @Nullable CometRecords comet;

  private boolean cometIsBroken;
  private long height;
  private OptionalLong mendingHeight = OptionalLong.empty();

  DataCheck(
      CometHome home, boolean withBlocks, GenesisDocument genesis, UnaryOperator<String> command) {
    this.home = home.home();
    this.genesis = genesis;
    this.command = command;
    databases = home.databases();
    if (withBlocks) {
      checkCometBft();
    }
    try (AppStores stores = new AppStores(this.home)) {
      checkStores(stores);
    } catch (Damage damage) {
      boolean ofKernel = String.valueOf(damage.getMessage()).startsWith(this.home.kernel() + "/");
      findings.add(new Finding(ofKernel ? "kernel" : "host", String.valueOf(damage.getMessage())));
    }
  }

  Optional<Diagnosis> diagnosis() {
    if (findings.isEmpty()) {
      return Optional.empty();
    } else if (findings.get(0).part().equals("config")) {
      return Optional.of(new Diagnosis(findings.get(0), Checkup.COPY_THE_GENESIS));
    }
    return Optional.of(
        new Diagnosis(
            findings,
            mendingHeight.isPresent()
                ? "Go back to a height that every part has, with: "
                    + command.apply("rollback --height " + mendingHeight.getAsLong())
                : replacement()));
  }

  boolean hasFindings() {
    return !findings.isEmpty();
  }

  Optional<CometRecords> comet() {
    return Optional.ofNullable(comet);
  }

  /** The host's. */
  long height() {
    return height;
  }

  /** The greatest height to which a rollback would mend what was found. */
  OptionalLong mendingHeight() {
    return mendingHeight;
  }

  /** How to get a whole new state. */
  String replacement() {
    // Running blocks again must not end below where the node has been.
    boolean lacksBlocks = cometIsBroken || (comet != null && comet.lastBlock() < height);
    OptionalLong snapshot = lacksBlocks ? OptionalLong.empty() : usableSnapshot();
    if (snapshot.isPresent()) {
      return "Replace the state with: "
          + command.apply("snapshots restore " + snapshot.getAsLong());
    } else if (!lacksBlocks
        && comet != null
        && comet.lastBlock() > 0
        && comet.reaches(0)
        && genesis.appVersion() == Version.APP) {
      return "Delete %s and %s, and the next start runs every block again"
          .formatted(home.host(), home.kernel());
    }
    return "Make a new home with \"vatd join\", or restore a dump from a backup or another node"
        + " with: "
        + command.apply("snapshots restore FILE");
  }

  private void checkCometBft() {
    try {
      CometRecords records = new CometRecords(databases);
      if (records.isConsistent()) {
        comet = records;
        requireChain(records.lastBlock() == 0 ? genesis.chainId() : records.chainId());
      } else if (records.chainId().isEmpty()) {
        breakComet(Finding.lost("cometbft", databases.state()));
      } else if (records.lastBlock() == 0) {
        breakComet(Finding.lost("cometbft", databases.blocks()));
      } else {
        breakComet(
            "%s and %s are from different times: the one is at height %s, the other at %s"
                .formatted(
                    databases.state(),
                    databases.blocks(),
                    records.stateHeight(),
                    records.lastBlock()));
      }
    } catch (Damage damage) {
      breakComet(String.valueOf(damage.getMessage()));
    }
  }

  private void checkStores(AppStores stores) {
    height = stores.heights().latest();
    if (height > 0) {
      // A later release's state is refused before anything is made of it.
      UpgradeGate.appVersion(stores.at(height), Release.CURRENT);
    }
    if (comet == null || comet.lastBlock() == 0) {
      stores.chainId().ifPresent(this::requireChain);
    }
    if (comet != null && comet.lastBlock() == 0 && height > 0) {
      breakComet(Finding.lost("cometbft", databases.blocks()));
    }
    findings.addAll(misfitsAt(stores, height));
    if (!findings.isEmpty() && !cometIsBroken && height > 0) {
      mendingHeight = heightThatAllHave(stores);
    }
  }

  private List<Finding> misfitsAt(AppStores stores, long at) {
    if (comet != null && at > comet.lastBlock()) {
      String problem = "%s is from an earlier time than %s: its blocks end at %s, not %s";
      return List.of(
          new Finding(
              "cometbft",
              problem.formatted(databases.blocks(), home.host(), comet.lastBlock(), at)));
    } else if (comet != null && !comet.reaches(at)) {
      return List.of(at == 0 ? Finding.lost("host", stores.hostFile()) : hostIsOld(comet));
    } else if (comet != null && at > 0 && !agrees(comet, at, stores.at(at).appHash())) {
      String problem =
          "%s is from another history than CometBFT's blocks: they differ at height %s";
      return List.of(new Finding("host", problem.formatted(home.host(), at)));
    }
    List<Finding> misfits = stores.misfitsAt(at);
    // Of three parts, the one that the other two have left behind is to blame.
    return !misfits.isEmpty()
            && at > 0
            && comet != null
            && comet.lastBlock() > at + Retention.ROLLBACK_BLOCKS_MAX
            && stores.kernelStep() > Mirror.KERNEL.get(stores.at(at)).step() + 1
        ? List.of(hostIsOld(comet))
        : misfits;
  }

  private Finding hostIsOld(CometRecords records) {
    return new Finding(
        "host",
        "%s is from an earlier time: it is at height %s, and CometBFT has blocks %s to %s"
            .formatted(home.host(), height, records.firstBlock(), records.lastBlock()));
  }

  /** On the terms of {@link CometRollback}, which undoes CometBFT's last block in any case. */
  private OptionalLong heightThatAllHave(AppStores stores) {
    if (comet != null && !comet.canUndoLastBlock()) {
      return OptionalLong.empty();
    }
    long lowest = Retention.lowestUnretired(stores.heights());
    long greatest = Math.min(height, comet == null ? height : comet.lastBlock()) - 1;
    return LongStream.iterate(greatest, at -> at >= lowest, at -> at - 1)
        .takeWhile(at -> UpgradeGate.appVersion(stores.at(at + 1), Release.CURRENT) == Version.APP)
        .filter(at -> misfitsAt(stores, at).isEmpty())
        .findFirst();
  }

  /** The newest that is whole, and from which CometBFT's blocks go on. */
  private OptionalLong usableSnapshot() {
    SnapshotStore store = new Snapshots(home).store();
    for (long at : store.heights().descendingSet()) {
      try {
        SnapshotFile snapshot = store.get(at);
        Manifest manifest = snapshot.manifest();
        if (manifest.format() == Version.APP
            && (comet == null || (comet.reaches(at) && agrees(comet, at, manifest.appHash())))) {
          snapshot.checkChunks();
          return OptionalLong.of(at);
        }
      } catch (BadInput damaged) {
        // An older one may do.
      }
    }
    return OptionalLong.empty();
  }

  private static boolean agrees(CometRecords records, long at, Hash appHash) {
    return records.appHashAfter(at).orElse(appHash).equals(appHash);
  }

  private void requireChain(String chainId) {
    if (!chainId.equals(genesis.chainId())) {
      String problem =
          "%s is of the chain %s, and the data is of %s"
              .formatted(home.genesisJson(), genesis.chainId(), chainId);
      findings.add(0, new Finding("config", problem));
    }
  }

  private void breakComet(String problem) {
    breakComet(new Finding("cometbft", problem));
  }

  private void breakComet(Finding finding) {
    findings.add(finding);
    comet = null;
    cometIsBroken = true;
  }
}
