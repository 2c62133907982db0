package org.vatchain.cli.worker;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.UpgradeGate;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.node.RunCommand;
import org.vatchain.cli.terminal.Columns;
import org.vatchain.cli.terminal.Output;
import org.vatchain.kernel.Kernel;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.kernel.KernelOptions;
import org.vatchain.remote.placement.Placement;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.protocol.VatId;

/** A node's workers and vats, as its operator sees them, whether the node is running or not. */
final class Fleet implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Fleet.class);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  private final Home home;
  private final boolean isNode;
  private final KernelFiles files;
  private final Placement placement;

  /** Opens the home of a node, or of {@code vatd run}. */
  Fleet(Home home) {
    this.home = home;
    isNode = Files.exists(home.genesisJson());
    files = new KernelFiles(isNode ? home.kernel() : RunCommand.kernelIn(home.root()));
    if (!Placement.existsIn(files.directory())) {
      throw new BadInput(
          "no node with workers is in %s; start one with --workers".formatted(home.root()));
    }
    placement = Placement.open(Disk.DURABLE, files.directory());
  }

  void move(VatId vat, String destination) {
    String worker =
        Ascii.equalsIgnoreCase(destination, Placement.LOCAL)
            ? Placement.LOCAL
            : listed(destination);
    if (!vatsOn(Placement.LOCAL).contains(vat)
        && placement.workers().stream().noneMatch(each -> vatsOn(each.id()).contains(vat))) {
      throw new BadInput("this node has no vat " + vat);
    }
    placement.requestMoves(List.of(vat), worker);
    awaitMoves();
    if (!vatsOn(worker).contains(vat)) {
      throw new LocalFault(vat + " has not moved; the node's log says why");
    }
  }

  void drain(HostAndPort address) {
    String worker = workerAt(address).id();
    placement.setDrained(address, true);
    placement.requestDrain(worker);
    awaitMoves();
    if (!vatsOn(worker).isEmpty()) {
      throw new LocalFault(vatsOn(worker) + " did not move; the node's log says why");
    }
  }

  void undrain(HostAndPort address) {
    if (!placement.drained().contains(address)) {
      throw new BadInput(
          "%s is not among the drained workers, %s".formatted(address, placement.drained()));
    }
    placement.setDrained(address, false);
    log.info("the next start that has {} among its --workers uses it again", address);
  }

  void claim() {
    placement.claim(Instant.now());
    log.info("from its next start, the workers serve this home and refuse the other copies");
  }

  void print(Output output) {
    ArrayNode json = Json.array();
    Columns table = new Columns("WORKER", "VATS");
    BiConsumer<String, String> add =
        (name, worker) -> {
          List<String> vats = Lists.transform(vatsOn(worker), VatId::toString);
          vats.forEach(json.addObject().put("host", name).putArray("vats")::add);
          table.add(name, String.join(" ", vats));
        };
    add.accept(Placement.LOCAL, Placement.LOCAL);
    for (Placement.Worker worker : placement.workers()) {
      if (worker.listed() || !vatsOn(worker.id()).isEmpty()) {
        add.accept(worker.address().toString(), worker.id());
      }
    }
    output.print(Json.object().set("hosts", json), table);
  }

  @Override
  public void close() {
    placement.close();
  }

  /** A running node moves a vat after each block. A stopped one moves them all as it is opened. */
  private void awaitMoves() {
    if (isRunning()) {
      log.info("the node is running, and moves one vat after each block");
    }
    while (!placement.leaving().isEmpty()) {
      if (isRunning()) {
        Uninterruptibles.sleepUninterruptibly(POLL_INTERVAL);
      } else if (isNode) {
        UpgradeGate.requireOwn(home, Release.CURRENT, "move its vats");
        Chain.open(home, AppConfig.DEFAULT, AppConfig.DEFAULT.kernelOptions(), Release.CURRENT)
            .close();
      } else {
        Kernel.open(files.directory(), KernelOptions.parallel()).close();
      }
    }
  }

  private boolean isRunning() {
    try (DirectoryLock ignored = DirectoryLock.acquire(isNode ? home.data() : files.kernel())) {
      return false;
    } catch (LocalFault locked) {
      return true;
    }
  }

  private List<VatId> vatsOn(String worker) {
    return worker.equals(Placement.LOCAL)
        ? LocalWorkers.list(files.vats()).stream().sorted().toList()
        : placement.vatsOn(worker);
  }

  private String listed(String address) {
    Placement.Worker worker = workerAt(AppConfig.address(address));
    if (!worker.listed()) {
      throw new BadInput(
          address + " is drained; undrain it, and start the node with it among --workers");
    }
    return worker.id();
  }

  private Placement.Worker workerAt(HostAndPort address) {
    List<Placement.Worker> workers = placement.workers();
    return workers.stream()
        .filter(worker -> worker.address().equals(address))
        .findFirst()
        .orElseThrow(
            () ->
                new BadInput(
                    "this node's workers are %s, and %s is not among them"
                        .formatted(Lists.transform(workers, Placement.Worker::address), address)));
  }
}
