package org.vatchain.remote.link;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.protocol.BundleSource;

/** A worker's bundles. It fetches each from its node, by hash, when a vat needs it. Thread-safe. */
final class BundleRequests implements BundleSource {
  private static final long CACHE_BYTES_MAX = 64 << 20;

  private final Consumer<WorkerService.Want> node;
  private final Map<Hash, CompletableFuture<Bytes>> wanted = new HashMap<>();
  private final Cache<Hash, Bytes> cache =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(CACHE_BYTES_MAX)
          .<Hash, Bytes>weigher((content, bundle) -> bundle.size())
          .build();
  private boolean closed;

  BundleRequests(Consumer<WorkerService.Want> node) {
    this.node = node;
  }

  /** Waits for as long as the node is away. */
  @Override
  public Bytes fetch(Hash content) {
    Bytes bundle = request(content).join();
    if (!Hash.of(bundle.array()).equals(content)) {
      throw new LocalFault("the node did not give the bundle with SHA-256 " + content);
    }
    cache.put(content, bundle);
    return bundle;
  }

  synchronized void hear(WorkerService.Give given) {
    CompletableFuture<Bytes> request = wanted.remove(given.content());
    if (request != null) {
      request.complete(Objects.requireNonNullElse(given.bundle(), Bytes.EMPTY));
    }
  }

  /** Asks again, over a new connection. */
  synchronized void repeat() {
    wanted.keySet().forEach(content -> node.accept(new WorkerService.Want(content)));
  }

  /** Fails every fetch, so that the steps which wait for one end. */
  synchronized void close() {
    closed = true;
    wanted.values().forEach(request -> request.complete(Bytes.EMPTY));
  }

  private synchronized CompletableFuture<Bytes> request(Hash content) {
    Bytes known = closed ? Bytes.EMPTY : cache.getIfPresent(content);
    if (known != null) {
      return CompletableFuture.completedFuture(known);
    }
    return wanted.computeIfAbsent(
        content,
        unused -> {
          node.accept(new WorkerService.Want(content));
          return new CompletableFuture<>();
        });
  }
}
