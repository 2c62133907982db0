package org.vatchain.worker;

import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.remote.Caller;
import org.vatchain.worker.remote.Engines;
import org.vatchain.worker.remote.HostChannel;
import org.vatchain.worker.remote.RemoteSite;
import org.vatchain.worker.remote.WorkerHost;

/** A real host on loopback, in this process, which a test may stop and start again. */
final class TestHost implements AutoCloseable {
  final Path directory;

  private final List<WorkerVersion> versions;
  private final List<RemoteSite> sites = new ArrayList<>();
  private HostAndPort address = HostAndPort.fromParts("127.0.0.1", 0);
  private WorkerHost host;

  TestHost(Path directory, WorkerVersion... versions) {
    this.directory = directory;
    this.versions = List.of(versions);
    start();
  }

  void start() {
    host = WorkerHost.start(directory, new WorkerHost.Options(address, null, 2, 10, versions));
    address = host.address();
  }

  void stop() {
    host.close();
  }

  Caller caller(String node, long epoch, boolean temporary) {
    return new Caller(
        node, epoch, UUID.randomUUID().toString(), temporary, Engines.describe(versions));
  }

  @CanIgnoreReturnValue
  RemoteSite connect(Caller caller) {
    HostChannel channel = new HostChannel(address, null);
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
