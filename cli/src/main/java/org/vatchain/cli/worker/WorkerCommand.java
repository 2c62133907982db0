package org.vatchain.cli.worker;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.remote.link.WorkerServer;
import org.vatchain.xs.liveslots.WorkerVersions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code vatd worker}. */
@Command(
    name = "worker",
    description = "Run vats for a node elsewhere.",
    subcommands = {
      CertificatesCommand.class,
      PlacementCommands.Show.class,
      PlacementCommands.Move.class,
      PlacementCommands.Drain.class,
      PlacementCommands.Undrain.class,
      PlacementCommands.Claim.class
    },
    footer = {
      "  vatd worker --listen 127.0.0.1:26660 --home worker",
      "  vatd worker certificates tls",
      "  vatd worker --listen 10.0.0.2:26660 --home worker --tls tls/worker",
      "  vatd start --workers 10.0.0.2:26660 --worker-tls tls/node",
      "  vatd worker list",
      "  vatd worker move v3 10.0.0.3:26660",
      "  vatd worker drain 10.0.0.2:26660"
    })
public final class WorkerCommand implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(WorkerCommand.class);

  @Option(
      names = "--listen",
      paramLabel = "ADDR",
      defaultValue = "127.0.0.1:26660",
      description = "Where the node connects (default: ${DEFAULT-VALUE}).")
  private HostAndPort listen;

  @Option(names = "--home", paramLabel = "DIR", description = "Where the vats are kept. Required.")
  private @Nullable Path directory;

  @Option(
      names = "--tls",
      paramLabel = "DIR",
      description = "The worker's certificates, which any address but loopback needs.")
  private @Nullable Path tls;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many vats run at once (default: one for each core).")
  private long threads = AppConfig.THREADS.byDefault();

  @Option(
      names = "--vats-online",
      paramLabel = "N",
      description = "How many vats stay loaded (default: ${DEFAULT-VALUE}).")
  private long vatsOnline = AppConfig.VATS_ONLINE_MAX.byDefault();

  @Option(
      names = "--step-memory",
      paramLabel = "MIB",
      description = "The Java heap for uncommitted deliveries (default: a quarter of it).")
  private long stepMemory = AppConfig.STEP_MEMORY.byDefault();

  @Option(
      names = "--engine-memory",
      paramLabel = "MIB",
      description = "The memory for loaded vats (default: half of what the Java heap leaves).")
  private long engineMemory = AppConfig.ENGINE_MEMORY.byDefault();

  @Option(
      names = "--copies",
      paramLabel = "N",
      description = "How many copies of vats stay loaded for reads (default: ${DEFAULT-VALUE}).")
  private long copies = AppConfig.COPIES_MAX.byDefault();

  @Option(
      names = "--copy-memory",
      paramLabel = "MIB",
      description = "The memory for those copies (default: ${DEFAULT-VALUE}).")
  private long copyMemory = AppConfig.COPY_MEMORY.byDefault();

  @Override
  public void run() {
    Home home = home();
    WorkerServer.Options options = options();
    WorkerVersions.verifyEngines();
    WorkerServer worker = WorkerServer.start(home.kernel(), options);
    Runtime.getRuntime().addShutdownHook(new Thread(worker::close, "stop-worker"));
    log.info("running vats on {}{}", worker.address(), tls == null ? "" : ", with mutual TLS");
    Activity.end();
    Uninterruptibles.awaitUninterruptibly(new CountDownLatch(1));
  }

  /** There is no default, since that would be the node's. */
  private Home home() {
    if (directory == null) {
      throw new BadInput("a worker needs --home, a directory of its own");
    }
    Home home = new Home(directory);
    if (Files.exists(home.config())) {
      throw new BadInput(directory + " is a node's home; give the worker a home of its own");
    }
    return home;
  }

  private WorkerServer.Options options() {
    AppConfig checked =
        AppConfig.DEFAULT
            .with(AppConfig.THREADS, threads)
            .with(AppConfig.VATS_ONLINE_MAX, vatsOnline)
            .with(AppConfig.STEP_MEMORY, stepMemory)
            .with(AppConfig.ENGINE_MEMORY, engineMemory)
            .with(AppConfig.COPIES_MAX, copies)
            .with(AppConfig.COPY_MEMORY, copyMemory);
    return new WorkerServer.Options(
        listen,
        tls,
        threads == 0 ? Runtime.getRuntime().availableProcessors() : (int) threads,
        checked.get(AppConfig.VATS_ONLINE_MAX).intValue(),
        checked.memoryLimits(),
        WorkerVersions.released());
  }
}
