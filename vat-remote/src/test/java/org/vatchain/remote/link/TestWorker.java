package org.vatchain.remote.link;

import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.MemoryLimits;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.xs.vat.VatDriver;

/** A real worker on loopback, in this process, which a test may stop and start again. */
final class TestWorker implements AutoCloseable {
  final Path directory;

  private final List<WorkerVersion> versions;
  private final List<RemoteSite> sites = new ArrayList<>();
  private HostAndPort address = HostAndPort.fromParts("127.0.0.1", 0);
  private WorkerServer worker;

  TestWorker(Path directory, WorkerVersion... versions) {
    this.directory = directory;
    this.versions = List.of(versions);
    start();
  }

  void start() {
    worker =
        WorkerServer.start(
            directory,
            new WorkerServer.Options(address, null, 2, 10, MemoryLimits.ofThisMachine(), versions));
    address = worker.address();
  }

  void stop() {
    worker.close();
  }

  NodeRun caller(String node, long epoch, boolean temporary) {
    return new NodeRun(
        node, epoch, UUID.randomUUID().toString(), temporary, Engines.describe(versions));
  }

  WorkerChannel dial() {
    return new WorkerChannel(address, null);
  }

  @CanIgnoreReturnValue
  RemoteSite connect(NodeRun caller) {
    WorkerChannel channel = dial();
    try {
      String id = channel.identify(caller);
      sites.add(
          new RemoteSite(channel, id, caller, content -> VatDriver.SUBJECT.get().json(), true));
      return Iterables.getLast(sites);
    } catch (LocalFault refused) {
      channel.close();
      throw refused;
    }
  }

  @Override
  public void close() {
    sites.forEach(RemoteSite::close);
    stop();
  }
}
