package org.vatchain.remote.placement;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.math.IntMath;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Timer;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.remote.link.Engines;
import org.vatchain.remote.link.Expiry;
import org.vatchain.remote.link.NodeRun;
import org.vatchain.remote.link.RemoteSite;
import org.vatchain.remote.placement.Placement.Worker;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.Site;
import org.vatchain.worker.WorkerOptions;
import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.StoredVat;
import org.vatchain.worker.protocol.Trial;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.Workers;

/**
 * A node's vats, spread over its workers. A new vat goes to the worker that has the fewest. One
 * thread at a time may use this, but any may close it.
 */
public final class PlacedWorkers implements Workers {
  private static final Logger LOG = LoggerFactory.getLogger(PlacedWorkers.class);

  private final Path directory;
  private final Placement placement;
  private final LocalWorkers local;
  private final Map<String, RemoteSite> workers = new ConcurrentHashMap<>();

  private volatile @Nullable Timer reminders;

  private PlacedWorkers(Path directory, Placement placement, LocalWorkers local) {
    this.directory = directory;
    this.placement = placement;
    this.local = local;
  }

  /**
   * Begins a new epoch with every worker, waiting for those that cannot be reached.
   *
   * @param directory the kernel's, of which the caller has sole use
   */
  public static PlacedWorkers open(
      Path directory,
      LocalWorkers local,
      WorkerOptions options,
      RemoteOptions remote,
      BundleSource bundles) {
    Placement placement = Placement.open(options.disk(), directory);
    PlacedWorkers workers = new PlacedWorkers(directory, placement, local);
    try {
      Set<String> before =
          placement.workers().stream()
              .filter(Worker::listed)
              .map(Worker::id)
              .collect(Collectors.toSet());
      workers.connect(options, remote, bundles);
      workers.sweep();
      workers.planMoves(before);
      return workers;
    } catch (RuntimeException e) {
      workers.close();
      throw e;
    }
  }

  @Override
  public StoredVat open(VatId vat) {
    if (placement.workerOf(vat).isEmpty() && !local.holds(vat)) {
      placement
          .emptiestWorker()
          .ifPresent(
              worker -> {
                site(worker).create(vat);
                placement.record(vat, worker);
              });
    }
    return siteOf(vat).open(vat);
  }

  @Override
  public List<VatId> list() {
    List<VatId> vats = new ArrayList<>(local.list());
    workers.keySet().forEach(worker -> vats.addAll(placement.vatsOn(worker)));
    return vats;
  }

  @Override
  public void delete(VatId vat) {
    Site site = siteOf(vat);
    placement.record(vat, null);
    site.delete(vat);
  }

  @Override
  public List<Trial.Output> runOnCopy(Trial trial) {
    return siteOf(trial.vat()).runOnCopy(trial);
  }

  @Override
  public int machines() {
    return Math.max(1, workers.size());
  }

  @Override
  public List<VatId> leaving() {
    return placement.leaving();
  }

  /** A move that fails is called off, since the vat is as well as ever where it is. */
  @Override
  public void move(VatId vat) {
    String former = placement.workerOf(vat).orElse(null);
    String next = placement.destinationOf(vat).or(placement::emptiestWorker).orElse(null);
    Site from = site(former);
    Site to = site(next);
    if (from == local && !local.holds(vat)) {
      // It has ended since the move was asked for.
      placement.record(vat, null);
      return;
    } else if (from == to) {
      placement.record(vat, next);
      return;
    }
    try {
      // After a crash here, the next start sweeps the copy away and moves the vat afresh.
      VatCopy.make(vat, from, to, directory.resolve("moving.archive"));
    } catch (LocalFault e) {
      LOG.error("{} stays on {}, and cannot move to {}: {}", vat, from, to, e.getMessage());
      placement.record(vat, former);
      discardCopy(vat, to);
      return;
    }
    // After a crash from here on, it sweeps the original away.
    placement.record(vat, next);
    from.delete(vat);
    LOG.info("moved {} from {} to {}", vat, from, to);
    dismissDrainedWorkers();
  }

  @Override
  public void close() {
    Optional.ofNullable(reminders).ifPresent(Timer::cancel);
    try (placement;
        local) {
      workers.values().forEach(RemoteSite::close);
    }
  }

  private static void discardCopy(VatId vat, Site site) {
    try {
      site.delete(vat);
    } catch (LocalFault e) {
      LOG.warn("a part of {} stays on {} until the next start: {}", vat, site, e.getMessage());
    }
  }

  private void connect(WorkerOptions options, RemoteOptions remote, BundleSource bundles) {
    Placement.Node node = placement.node();
    NodeRun caller =
        new NodeRun(
            node.id(),
            node.epoch() + 1,
            UUID.randomUUID().toString(),
            remote.temporary(),
            Engines.describe(options.versions()));
    boolean ahead = options.ahead() != LocalCdp.ON_DEMAND;
    RollCall.take(placement, caller, remote)
        .forEach(
            (worker, channel) -> {
              workers.put(
                  worker.id(), new RemoteSite(channel, worker.id(), caller, bundles, ahead));
              int count = placement.vatsOn(worker.id()).size();
              LOG.info("the worker at {} holds {} of this node's vats", worker.address(), count);
            });
    reminders = Expiry.watch(workers.isEmpty() ? null : placement.node().tls());
  }

  /**
   * Deletes the copies that a crash, or a restore, has left. It never deletes a vat's only one,
   * since this home may itself be an old copy, which does not know where the vat has gone since.
   */
  private void sweep() {
    Map<Site, Set<VatId>> held =
        Maps.toMap(
            Iterables.<Site>concat(List.of(local), workers.values()),
            site -> ImmutableSet.copyOf(site.list()));
    held.forEach(
        (site, vats) ->
            vats.stream()
                .filter(
                    vat ->
                        siteOf(vat) != site && requireNonNull(held.get(siteOf(vat))).contains(vat))
                .forEach(site::delete));
  }

  /** Drains the workers that are no longer listed, and gives those that are new their share. */
  private void planMoves(Set<String> listedBefore) {
    List<String> listed = new ArrayList<>();
    for (Worker worker : placement.workers()) {
      if (worker.listed()) {
        listed.add(worker.id());
      } else {
        placement.requestDrain(worker.id());
      }
    }
    if (listed.isEmpty()) {
      return;
    }
    placement.requestMoves(
        local.list().stream().filter(vat -> placement.workerOf(vat).isEmpty()).toList(), null);
    if (!listedBefore.containsAll(listed)) {
      int share = IntMath.divide(list().size(), listed.size(), RoundingMode.CEILING);
      for (String worker : listed) {
        placement.requestMoves(placement.vatsOn(worker).stream().skip(share).toList(), null);
      }
    }
  }

  /** Such a worker may be switched off, or serve another node. */
  private void dismissDrainedWorkers() {
    for (Worker worker : placement.workers()) {
      if (!worker.listed() && placement.vatsOn(worker.id()).isEmpty()) {
        Optional.ofNullable(workers.remove(worker.id())).ifPresent(RemoteSite::close);
      }
    }
  }

  private Site siteOf(VatId vat) {
    return site(placement.workerOf(vat).orElse(null));
  }

  private Site site(@Nullable String worker) {
    return worker == null || worker.equals(Placement.LOCAL)
        ? local
        : requireNonNull(workers.get(worker));
  }
}
