package org.vatchain.cosmos.module;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.protobuf.Descriptors.Descriptor;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.Stores;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxRules;

/** A list of modules, which together are the rules of one app version. */
public final class ModuleSet {
  private final long appVersion;
  private final ImmutableList<AppModule> modules;
  private final Stores stores;
  private final Registry registry;
  private final TxRules txRules;

  public ModuleSet(long appVersion, List<AppModule> modules) {
    this.appVersion = appVersion;
    this.modules = ImmutableList.copyOf(modules);
    stores =
        Stores.of(
            Stream.concat(
                    Stream.of(ChainState.STORE),
                    modules.stream().flatMap(module -> module.stores().stream()))
                .toList());
    registry = new Registry(modules);
    txRules = registry.txRules();
  }

  public long appVersion() {
    return appVersion;
  }

  public List<AppModule> modules() {
    return modules;
  }

  public Stores stores() {
    return stores;
  }

  public TxRules txRules() {
    return txRules;
  }

  public QueryRouter queries() {
    return registry.queries;
  }

  public List<MempoolRule> mempoolRules() {
    return registry.mempoolRules;
  }

  /** Every message, and whatever else a response may hold in an {@code Any}. */
  public List<Descriptor> packedTypes() {
    return registry.packedTypes;
  }

  /** Refuses an {@code app_state} with a key that no module reads. */
  public Fields genesisFields(JsonNode appState) {
    return new Fields(
        appState,
        Stream.concat(
                Naming.GENESIS_KEYS.stream(),
                modules.stream().flatMap(module -> module.genesisKeys().stream()))
            .toList());
  }

  void warmUp(List<Transaction> txs, StateView state) {
    registry.warmUps.forEach(warmUp -> warmUp.accept(txs, state));
  }
}
