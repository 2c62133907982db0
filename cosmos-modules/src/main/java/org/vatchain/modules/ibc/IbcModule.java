package org.vatchain.modules.ibc;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import java.util.Arrays;
import java.util.List;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.Authority;

/** Lets relayers carry the packets of these ports to and from other chains. */
public record IbcModule(Authority authority, List<IbcPort> ports) implements AppModule {
  @Override
  public String name() {
    return "ibc";
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(IbcStore.KEY);
  }

  @Override
  public void register(Registry registry) {
    Arrays.stream(IbcError.values()).map(IbcError::code).forEach(registry::errorOfPart);
    PortRouter byName = new PortRouter(Maps.uniqueIndex(ports, IbcPort::name));
    new ClientMessages(authority).addTo(registry);
    ConnectionMessages.addTo(registry);
    new ChannelMessages(byName).addTo(registry);
    new PacketMessages(byName).addTo(registry);
    ClientQueries.addTo(registry.queries());
    ConnectionQueries.addTo(registry.queries());
    ChannelQueries.addTo(registry.queries());
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(name());
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    IbcStore.DUMP.load(context.state(), genesis.appState());
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    IbcStore.DUMP.export(context.state(), appState);
  }
}
