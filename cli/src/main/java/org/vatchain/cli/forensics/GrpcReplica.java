package org.vatchain.cli.forensics;

import com.google.common.net.HostAndPort;
import java.util.EnumMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.vatchain.app.forensics.Replica;
import org.vatchain.app.forensics.Replica.Hashes;
import org.vatchain.app.forensics.Replica.VatAt;
import org.vatchain.app.proto.v1.QueryAppHashResponse;
import org.vatchain.app.proto.v1.QueryStatusResponse;
import org.vatchain.app.proto.v1.Vat;
import org.vatchain.app.store.StoreName;
import org.vatchain.app.text.Text;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.testnet.client.NodeClient;
import org.vatchain.worker.protocol.VatId;

/** A running node, asked over gRPC. */
record GrpcReplica(String name, NodeClient node, QueryStatusResponse status) implements Replica {
  static GrpcReplica connect(HostAndPort address) {
    NodeClient node = NodeClient.connect(address);
    try {
      return new GrpcReplica(address.toString(), node, node.vats().status());
    } catch (RuntimeException e) {
      node.close();
      throw e;
    }
  }

  @Override
  public String chainId() {
    return status.getChainId();
  }

  @Override
  public long oldest() {
    return status.getEarliestHeight();
  }

  @Override
  public long latest() {
    return status.getHeight();
  }

  @Override
  public Hash appHash(long height) {
    return Text.parseHash(node.at(height).vats().status().getAppHash());
  }

  @Override
  public Hashes hashes(long height) {
    QueryAppHashResponse hashes = node.vats().appHash(height);
    Map<StoreName, Hash> stores = new EnumMap<>(StoreName.class);
    for (QueryAppHashResponse.StoreHash store : hashes.getStoresList()) {
      StoreName.named(store.getName())
          .ifPresent(known -> stores.put(known, Text.parseHash(store.getHash())));
    }
    SortedMap<VatId, VatAt> vats = new TreeMap<>();
    for (Vat vat : node.at(height).vats().all()) {
      vats.put(
          VatId.parse(vat.getId())
              .orElseThrow(() -> new BadInput(name + " has a vat " + Text.quote(vat.getId()))),
          new VatAt(vat.getName(), vat.getStep(), Text.parseHash(vat.getHash())));
    }
    return new Hashes(stores, Text.parseHash(hashes.getKernelHash()), vats);
  }

  @Override
  public void close() {
    node.close();
  }
}
