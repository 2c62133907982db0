package org.vatchain.node.forensics;

import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Release;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.store.HostReader;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.kernel.api.Report;
import org.vatchain.node.forensics.Replica.Hashes;
import org.vatchain.node.forensics.Replica.VatAt;
import org.vatchain.worker.protocol.VatId;

/** A node's home, which can also tell of deliveries and keys. The node may be running. */
public final class HomeReplica implements Replica {
  private final Home home;
  private final HostReader host;

  private HomeReplica(Home home, HostReader host) {
    this.home = home;
    this.host = host;
  }

  public static HomeReplica open(Home home) {
    HostReader host = HostReader.open(home.host(), Release.CURRENT.stores());
    if (host.heights().latest() == 0) {
      host.close();
      throw new BadInput(home.root() + " has no block yet");
    }
    return new HomeReplica(home, host);
  }

  @Override
  public String name() {
    return home.root().toString();
  }

  @Override
  public String chainId() {
    return ChainState.IDENTITY.get(host.at(latest())).chainId();
  }

  @Override
  public long oldest() {
    return host.heights().oldest();
  }

  @Override
  public long latest() {
    return host.heights().latest();
  }

  @Override
  public Hash appHash(long height) {
    return host.at(height).appHash();
  }

  @Override
  public Hashes hashes(long height) {
    StoreView state = host.at(height);
    SortedMap<VatId, VatAt> vats = new TreeMap<>();
    for (Bytes id : Mirror.VATS.ids(state, Integer.MAX_VALUE)) {
      Report.VatChanged vat = Mirror.VATS.get(state, id);
      vats.put(vat.id(), new VatAt(vat.name(), vat.step(), vat.hash()));
    }
    return new Hashes(
        state.stores().stream().collect(Collectors.toMap(StoreKey::name, state::rootOf)),
        Mirror.KERNEL.get(state).hash(),
        vats);
  }

  @Override
  public void close() {
    host.close();
  }

  HostReader host() {
    return host;
  }

  KernelFiles files() {
    return new KernelFiles(home.kernel());
  }
}
