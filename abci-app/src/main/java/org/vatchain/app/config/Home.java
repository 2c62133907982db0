package org.vatchain.app.config;

import java.nio.file.Path;

/** Where a node keeps its files. CometBFT shares the directory. */
public record Home(Path root) {
  public Path config() {
    return root.resolve("config");
  }

  public Path appToml() {
    return config().resolve("app.toml");
  }

  public Path configToml() {
    return config().resolve("config.toml");
  }

  public Path genesisJson() {
    return config().resolve("genesis.json");
  }

  public Path data() {
    return root.resolve("data");
  }

  /** The host's Merkle store. */
  public Path host() {
    return data().resolve("host");
  }

  /** The kernel and its vats. */
  public Path kernel() {
    return data().resolve("kernel");
  }

  /** The lines of the delivery log that the last rollback undid. */
  public Path undoneDeliveries() {
    return deliveryLog().resolveSibling("undone-deliveries.jsonl");
  }

  public Path deliveryLog() {
    return data().resolve("deliveries.jsonl");
  }

  /** Where a node that stops for a plan says so, for Cosmovisor. */
  public Path upgradeInfo() {
    return data().resolve("upgrade-info.json");
  }

  public Path snapshots() {
    return data().resolve("snapshots");
  }
}
