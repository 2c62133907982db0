package org.vatchain.node.forensics;

import com.google.common.base.Stopwatch;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Invariants;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.cdp.store.Head;
import org.vatchain.cdp.store.StoreCheck;
import org.vatchain.cdp.store.StoreReader;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.kernel.KernelRecords;
import org.vatchain.node.home.Finding;
import org.vatchain.remote.placement.Placement;
import org.vatchain.sync.Progress;
import org.vatchain.sync.SnapshotStore;
import org.vatchain.worker.protocol.VatId;

/**
 * Rehashes a stopped node's home, from the app hash down. A damaged part is reported, and the rest
 * is still checked.
 *
 * <p>After a crash or a rollback the kernel may be ahead of the host, and a vat ahead of the
 * kernel. That is no fault, as long as each still holds the step that the one above it names.
 */
public final class Verifier {
  private static final Logger LOG = LoggerFactory.getLogger(Verifier.class);
  private static final int FAULTS_PER_CHECK_MAX = 20;
  private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(2);

  /** A step that a CDP must hold, and who says so. */
  private record Claim(String by, long step, Hash hash) {}

  private final Home home;
  private final Set<VatId> onRemoteWorkers = new HashSet<>();
  private final List<Finding> faults = new ArrayList<>();
  private final List<String> elsewhere = new ArrayList<>();
  private final List<Claim> kernelClaims = new ArrayList<>();
  private final SortedMap<VatId, List<Claim>> vatClaims = new TreeMap<>();
  private long height;
  private @Nullable Hash appHash;
  private long bytes;

  private Verifier(Home home) {
    this.home = home;
  }

  public static Verification verify(Home home) {
    if (!hasState(home)) {
      throw new BadInput(home.root() + " has no block yet");
    }
    try (DirectoryLock ignored = DirectoryLock.acquire(home.data())) {
      return new Verifier(home).run();
    }
  }

  public static boolean hasState(Home home) {
    return Files.isDirectory(home.kernel()) || Files.isDirectory(home.host());
  }

  private Verification run() {
    KernelFiles files = new KernelFiles(home.kernel());
    LOG.info("verifying the host's store");
    check("host", this::checkHost);
    if (faults.isEmpty()) {
      check("host", this::checkSupply);
    }
    LOG.info("verifying the kernel");
    check("kernel", found -> checkKernel(files.kernel(), found));
    check("kernel", unused -> onRemoteWorkers.addAll(Placement.remoteVats(home.kernel())));
    checkVats(files);
    SnapshotStore snapshots = new Snapshots(home).store();
    for (long snapshot : snapshots.heights()) {
      LOG.info("verifying the snapshot of height {}", snapshot);
      check("snapshot", unused -> snapshots.get(snapshot).checkChunks());
    }
    return new Verification(
        height,
        appHash,
        vatClaims.size() - elsewhere.size(),
        bytes,
        snapshots.heights().size(),
        elsewhere,
        faults);
  }

  private void checkHost(Consumer<String> found) {
    try (HomeReplica replica = HomeReplica.open(home)) {
      height = replica.latest();
      appHash = replica.appHash(height);
      replica.host().faults(FAULTS_PER_CHECK_MAX).forEach(found);
      Mirror.KernelState kernel = Mirror.KERNEL.get(replica.host().at(height));
      kernelClaims.add(new Claim("the host", kernel.step(), kernel.hash()));
      replica
          .hashes(height)
          .vats()
          .forEach((id, vat) -> claim(id, new Claim("the host", vat.step(), vat.hash())));
    }
  }

  /** Hashes cannot show a wrong balance that a block has used, since it then hashed the result. */
  private void checkSupply(Consumer<String> found) {
    try (HomeReplica replica = HomeReplica.open(home)) {
      Invariants.faults(replica.host().at(height)).stream()
          .limit(FAULTS_PER_CHECK_MAX)
          .forEach(found);
    }
  }

  private void checkKernel(Path directory, Consumer<String> found) {
    try (StoreReader store = StoreReader.open(directory)) {
      checkStore(store, Dialect.KERNEL, kernelClaims, found);
      KernelRecords kernel = new KernelRecords(store);
      kernel
          .vats()
          .forEach((id, vat) -> claim(id, new Claim("the kernel", vat.step(), vat.hash())));
      kernel.audit().discrepancies().stream().limit(FAULTS_PER_CHECK_MAX).forEach(found);
    }
  }

  private void checkVats(KernelFiles files) {
    LOG.info("verifying {} vats", vatClaims.size());
    Stopwatch sinceReport = Stopwatch.createStarted();
    int done = 0;
    for (Map.Entry<VatId, List<Claim>> vat : vatClaims.entrySet()) {
      String id = vat.getKey().toString();
      Path directory = files.vat(vat.getKey());
      if (onRemoteWorkers.contains(vat.getKey())) {
        elsewhere.add(id);
      } else if (Files.isDirectory(directory)) {
        check(id, found -> checkVat(directory, vat.getValue(), found));
      } else {
        faults.add(new Finding(id, directory + " is missing"));
      }
      done++;
      if (sinceReport.elapsed().compareTo(PROGRESS_INTERVAL) >= 0) {
        LOG.info(
            "{} of {} vats done, {} so far", done, vatClaims.size(), Progress.megabytes(bytes));
        sinceReport.reset().start();
      }
    }
  }

  private void checkVat(Path directory, List<Claim> claims, Consumer<String> found) {
    try (StoreReader store = StoreReader.open(directory)) {
      checkStore(store, Dialect.VAT, claims, found);
    }
  }

  private void checkStore(
      StoreReader store, Dialect dialect, List<Claim> claims, Consumer<String> found) {
    StoreCheck.integrityFaults(store).forEach(found);
    Set<Head> heads = new LinkedHashSet<>(List.of(store.latest()));
    for (Claim claim : claims) {
      Head head = store.headAt(claim.step);
      if (head == null) {
        found.accept("it lacks step %s, which %s names".formatted(claim.step, claim.by));
      } else if (!head.hash().equals(claim.hash)) {
        found.accept("its hash after step %s is not what %s has".formatted(claim.step, claim.by));
      } else {
        heads.add(head);
      }
    }
    heads.forEach(head -> bytes += StoreCheck.rehash(store, head));
    for (Bytes key : StoreCheck.wrongKeys(store, FAULTS_PER_CHECK_MAX)) {
      found.accept("the key " + Shown.line(dialect.key(key)) + " is not what its hash covers");
    }
    StoreCheck.readSavedSteps(store);
  }

  private void claim(VatId vat, Claim claim) {
    if (claim.step > 0) {
      vatClaims.computeIfAbsent(vat, unused -> new ArrayList<>()).add(claim);
    }
  }

  /** Damaged bytes can fail whatever reads them, in any way, and that is then the finding. */
  private void check(String part, Consumer<Consumer<String>> checks) {
    Consumer<String> found = problem -> faults.add(new Finding(part, problem));
    try {
      checks.accept(found);
    } catch (RuntimeException e) {
      LOG.debug("{} cannot be read", part, e);
      found.accept(
          e instanceof LocalFault || e instanceof BadInput
              ? String.valueOf(e.getMessage())
              : "it cannot be read: " + e);
    }
  }
}
