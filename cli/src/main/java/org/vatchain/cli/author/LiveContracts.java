package org.vatchain.cli.author;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.SwingsetConfig;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.xs.bundler.SourceFiles;

/**
 * The dev chain's contracts, each deployed again whenever it is saved.
 *
 * <p>It compares the files' contents several times a second. Unlike the system's notifications,
 * that sees a save by rename, a directory that was replaced, and a folder shared with a container.
 */
public final class LiveContracts {
  private static final Logger log = LoggerFactory.getLogger(LiveContracts.class);
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);
  private static final Executor THREAD = task -> Daemons.named("contracts").newThread(task).start();

  private final Optional<Path> config;
  private final AtomicBoolean restored = new AtomicBoolean();
  private final List<BiConsumer<String, String>> mistakeListeners = new CopyOnWriteArrayList<>();
  private Optional<SourceFiles> configAsRead;
  private List<LiveContract> contracts = new ArrayList<>();

  /** Whether the chain is new, so that any vat that it has is as the config says. */
  private boolean fromGenesis;

  private LiveContracts(Optional<Path> config, Supplier<List<Contract>> reader) {
    this.config = config;
    this.configAsRead = config.map(SourceFiles::of);
    List<Contract> wanted = reader.get();
    Fields.requireDistinct("vat", wanted, Contract::name);
    for (Contract contract : wanted) {
      Activity.now("bundling " + contract.code());
      contracts.add(new LiveContract(contract, this::tellMistake));
    }
  }

  static LiveContracts of(List<Contract> contracts) {
    return new LiveContracts(Optional.empty(), () -> contracts);
  }

  static LiveContracts ofConfig(Path config) {
    return new LiveContracts(Optional.of(config), () -> listedIn(config));
  }

  public List<Contract> all() {
    return contracts.stream().map(LiveContract::contract).toList();
  }

  /** A new chain's genesis, which has the examples only if nothing else was given. */
  public Genesis genesis(Genesis demo) {
    fromGenesis = true;
    return config
        .map(file -> SwingsetConfig.addTo(demo.withoutVats(), file))
        .orElse(contracts.isEmpty() ? demo : demo.withoutVats());
  }

  /** Deploys the first versions. If the node fails meanwhile, this throws the cause at once. */
  public void start(NodeClient node, CompletableFuture<Void> nodeStopped) {
    Consumer<LiveContract> first =
        fromGenesis ? each -> each.catchUp(node) : each -> each.deploy(node);
    CompletableFuture.anyOf(
            nodeStopped, CompletableFuture.runAsync(() -> contracts.forEach(first), THREAD))
        .join();
  }

  /** Adds a listener, which hears a vat's name and why its files give nothing to deploy. */
  public void onMistake(BiConsumer<String, String> listener) {
    mistakeListeners.add(listener);
  }

  /** A restored state has the code of its time, which the files may have left behind. */
  public void noteRestore() {
    restored.set(true);
  }

  /** Deploys every save until the node stops. The result fails if this does first. */
  public CompletableFuture<Void> follow(NodeClient node, CompletableFuture<Void> nodeStopped) {
    return CompletableFuture.runAsync(
        () -> {
          while (!nodeStopped.isDone()) {
            try {
              look(node);
            } catch (LocalFault fault) {
              // The chain's state may be all that the author has, so this does not end it.
              if (!nodeStopped.isDone()) {
                log.error("{}\nsave again to retry", fault.getMessage());
              }
            }
            Uninterruptibles.sleepUninterruptibly(LOOK_INTERVAL);
          }
        },
        THREAD);
  }

  private void look(NodeClient node) {
    if (configAsRead.filter(SourceFiles::haveChanged).isPresent()) {
      configAsRead = config.map(SourceFiles::of);
      try {
        adopt(listedIn(config.orElseThrow()), node);
      } catch (BadInput mistake) {
        log.error("{}\nthe vats carry on as they are", mistake.getMessage());
        tellMistake(config.orElseThrow().toFile().getName(), mistake);
      }
    }
    contracts.forEach(each -> each.followSave(node));
    if (restored.getAndSet(false)) {
      contracts.forEach(each -> each.catchUp(node));
    }
  }

  private void tellMistake(String name, BadInput mistake) {
    mistakeListeners.forEach(each -> each.accept(name, requireNonNull(mistake.getMessage())));
  }

  /** A vat that is no longer listed runs on, unwatched. */
  private void adopt(List<Contract> wanted, NodeClient node) {
    Map<Contract, LiveContract> before = Maps.uniqueIndex(contracts, LiveContract::contract);
    contracts =
        wanted.stream()
            .map(
                each ->
                    requireNonNullElseGet(
                        before.get(each), () -> new LiveContract(each, this::tellMistake)))
            .toList();
    contracts.stream()
        .filter(each -> !before.containsKey(each.contract()))
        .forEach(each -> each.deploy(node));
  }

  private static List<Contract> listedIn(Path config) {
    return SwingsetConfig.outline(config).stream()
        .map(vat -> new Contract(vat.name(), vat.code(), vat.parametersJson()))
        .toList();
  }
}
