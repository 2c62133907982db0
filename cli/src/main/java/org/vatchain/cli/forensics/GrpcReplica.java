package org.vatchain.cli.forensics;

import com.google.common.net.HostAndPort;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.node.forensics.Replica;
import org.vatchain.node.forensics.Replica.Hashes;
import org.vatchain.node.forensics.Replica.VatAt;
import org.vatchain.proto.v1.QueryAppHashResponse;
import org.vatchain.proto.v1.QueryStatusResponse;
import org.vatchain.proto.v1.Vat;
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
    Map<String, Hash> stores = new TreeMap<>();
    for (QueryAppHashResponse.StoreHash store : hashes.getStoresList()) {
      stores.put(store.getName(), Text.parseHash(store.getHash()));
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
