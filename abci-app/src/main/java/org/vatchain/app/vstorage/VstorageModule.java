package org.vatchain.app.vstorage;

import java.util.List;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.store.StoreKey;

/** The tree of data that vats publish. */
public record VstorageModule() implements AppModule {
  @Override
  public String name() {
    return "vstorage";
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Vstorage.STORE);
  }

  @Override
  public void register(Registry registry) {
    VstorageQueries.addTo(registry.queries());
  }
}
