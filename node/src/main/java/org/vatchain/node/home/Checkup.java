package org.vatchain.node.home;

import com.google.common.base.Joiner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.snapshot.Joined;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometKey;
import org.vatchain.node.cometbft.CometRecords;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.leveldb.LevelReader;
import org.vatchain.sync.Staging;

/**
 * The one judge of whether a stopped home has all its parts, and whether they fit together. It
 * reads only their heads; {@code Verifier} rehashes them.
 */
public final class Checkup {
  private static final Logger LOG = LoggerFactory.getLogger(Checkup.class);

  static final String COPY_THE_GENESIS =
      "Copy genesis.json from another node of the chain, or from a dump, which is a zip file";

  private final CometHome comet;
  private final Home home;
  private final UnaryOperator<String> command;
  private final List<Diagnosis> diagnoses = new ArrayList<>();

  /** None without the genesis and the settings, which say what the data should be, and where. */
  private @Nullable DataCheck data;

  private Checkup(
      CometHome comet, boolean withComet, boolean peersGiven, UnaryOperator<String> command) {
    this.comet = comet;
    this.home = comet.home();
    this.command = command;
    checkSettings(withComet);
    boolean isConfigured = diagnoses.isEmpty();
    boolean hasKeys = withComet && checkKeys();
    if (!isConfigured) {
      return;
    }
    GenesisDocument genesis = GenesisDocument.read(home.genesisJson());
    try (DirectoryLock ignored = DirectoryLock.acquire(home.data())) {
      new Staging(home.data()).recover();
      // The next start discards the databases of a join that was interrupted.
      boolean withBlocks = withComet && comet.usesLevelDb() && !Joined.awaitsFirstBlock(home);
      data = new DataCheck(comet, withBlocks, genesis, command);
      data.diagnosis().ifPresent(diagnoses::add);
      if (hasKeys && comet.remoteSigner().isEmpty()) {
        new SignerCheck(comet, genesis, command)
            .diagnosis(data.comet(), peersGiven || comet.hasPeers() || !diagnoses.isEmpty())
            .ifPresent(diagnoses::add);
      }
      if (withBlocks) {
        checkDispensable(comet.databases().index());
        checkDispensable(comet.databases().evidence());
      }
    }
  }

  /**
   * Looks at a home that is about to run.
   *
   * @param withComet whether CometBFT is to run on it too
   * @param command makes a whole command line, for this home, of a command's words
   */
  public static Checkup beforeStart(
      CometHome home, boolean withComet, boolean peersGiven, UnaryOperator<String> command) {
    return new Checkup(home, withComet, peersGiven, command);
  }

  /** Looks at CometBFT's parts too if it has ever run here, which in a dev chain's it has not. */
  public static Checkup of(Home home, UnaryOperator<String> command) {
    CometHome comet = new CometHome(home);
    return new Checkup(comet, comet.hasLeftTraces(), false, command);
  }

  public List<Diagnosis> diagnoses() {
    return diagnoses;
  }

  public void requireSound() {
    if (!diagnoses.isEmpty()) {
      throw refusal();
    }
  }

  /** Whether it is the databases that something is wrong with. */
  public boolean partsMisfit() {
    return data != null && data.hasFindings();
  }

  /** Whether neither the host nor CometBFT holds a block. */
  public boolean isNew() {
    return data != null
        && data.height() == 0
        && data.comet().map(CometRecords::lastBlock).orElse(0L) == 0;
  }

  /** How to replace a state in which a rehash has found damage. */
  public String replacement() {
    return data == null ? "Mend the files above first" : data.replacement();
  }

  /** The height to roll back to, if any is called for. It refuses where a rollback cannot help. */
  public @Nullable Long rollbackHeight(@Nullable Long wanted) {
    if (data == null) {
      throw refusal();
    } else if (!data.hasFindings()) {
      diagnoses.forEach(diagnosis -> LOG.warn("{}", diagnosis));
      return wanted;
    }
    long mending = data.mendingHeight().orElseThrow(this::refusal);
    if (wanted != null && wanted > mending) {
      throw refusal();
    }
    return wanted == null ? mending : wanted;
  }

  private void checkSettings(boolean withComet) {
    if (HomeFiles.isLost(home.genesisJson())) {
      diagnoses.add(new Diagnosis(Finding.lost("config", home.genesisJson()), COPY_THE_GENESIS));
    }
    List<Finding> lost =
        (withComet ? Stream.of(home.appToml(), home.configToml()) : Stream.of(home.appToml()))
            .filter(HomeFiles::isLost)
            .map(file -> Finding.lost("config", file))
            .toList();
    if (!lost.isEmpty()) {
      diagnoses.add(
          new Diagnosis(
              lost,
              "Put back a copy, or write new settings, with this node's addresses as options: "
                  + command.apply("init --mend")));
    }
  }

  /** CometBFT would make up a key that it misses, and the node would be a stranger. */
  private boolean checkKeys() {
    List<Finding> unusable = new ArrayList<>();
    for (Path file : comet.keyFiles()) {
      if (HomeFiles.isLost(file)) {
        unusable.add(Finding.lost("keys", file));
      } else if (!CometKey.isIn(file)) {
        unusable.add(new Finding("keys", file + " holds no key, so move it away"));
      }
    }
    if (!unusable.isEmpty()) {
      diagnoses.add(
          new Diagnosis(
              unusable,
              "Put back a copy, or make a new key, which no peer or validator set knows, with: "
                  + command.apply("init --mend")));
    }
    return unusable.isEmpty();
  }

  /** CometBFT goes on without such a database, but not with a damaged one. */
  private void checkDispensable(Path database) {
    try {
      new LevelReader(database).checkHead();
    } catch (Damage damage) {
      diagnoses.add(
          new Diagnosis(
              new Finding("cometbft", String.valueOf(damage.getMessage())),
              "Move " + database + " away, and the next start makes an empty one"));
    }
  }

  private BadInput refusal() {
    return new BadInput(Joiner.on(". Also, ").join(diagnoses));
  }
}
