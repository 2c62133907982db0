package org.vatchain.app.snapshot;

import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;

/** A running node's two sides of state sync. Close it before the chain. */
public record StateSync(Provider provider, Joiner joiner) implements AutoCloseable {
  public static StateSync open(Home home, Chain chain, AppConfig config) {
    return new StateSync(new Provider(home, chain, config), new Joiner(home, chain));
  }

  @Override
  public void close() {
    try (provider) {
      joiner.close();
    }
  }
}
