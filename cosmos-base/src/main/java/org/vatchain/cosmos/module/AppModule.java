package org.vatchain.cosmos.module;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;

/**
 * One part of the chain's rules, with its own stores, messages, queries, errors and genesis. It
 * gets what it needs of other modules through its constructor, and keeps nothing outside its
 * stores. Each phase visits the modules in the order of their list.
 */
public interface AppModule {
  String name();

  /** Each begins to exist at the genesis, or at the upgrade that brings it. */
  default List<StoreKey> stores() {
    return List.of();
  }

  /** The keys of {@code app_state} that it reads. */
  default List<String> genesisKeys() {
    return List.of();
  }

  default void register(Registry registry) {}

  /** A genesis that it cannot start from is {@link BadInput}. */
  default void initGenesis(Context context, GenesisInput genesis) {}

  /** Writes its state under its keys of {@code app_state}, as {@link #initGenesis} reads it. */
  default void export(Context context, ObjectNode appState) {}

  /**
   * Brings its state from an earlier app version, before {@link #beginBlock} of the first block
   * under the new rules. What earlier heights hold must stay readable, so it adds keys and changes
   * no record's form.
   */
  default void migrate(Context context, long fromVersion) {}

  default void beginBlock(Context context, BlockInfo block) {}

  default void endBlock(Context context, BlockResult result) {}
}
