package org.vatchain.client.grpc;

import java.math.BigInteger;
import java.util.Optional;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.swingset.VatName;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.Vstorage;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.proof.Proofs;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.Report;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.comet.ProofOps;
import org.vatchain.worker.protocol.VatId;

/**
 * The chain's state after one block, read from a node that need not be trusted. A read fails unless
 * the node proves the value, or its absence.
 *
 * @param appHash the one thing that is trusted: the hash in the header of block {@code height + 1}
 */
public record ProvedState(NodeClient node, long height, Hash appHash) {
  public Optional<Bytes> read(String store, Bytes key) {
    ProofOps proof = node.cosmos().storeEntry(store, key, height, true).getProofOps();
    return Proofs.verify(appHash, store, key, proof);
  }

  public BigInteger balance(Address address, String denom) {
    return read(Bank.balancesOf(address), Bytes.of(denom)).orElse(BigInteger.ZERO);
  }

  /** The data at a vstorage path, or an empty string. */
  public String published(String path) {
    return read(Vstorage.NODES, StoragePath.parse(path).key()).flatMap(data -> data).orElse("");
  }

  /** A living vat, with its hash, by its id or the name that the host started it under. */
  public Optional<Report.VatChanged> vat(String nameOrId) {
    return VatId.parse(nameOrId)
        .or(() -> read(VatName.BY_NAME, Bytes.of(nameOrId)).map(VatName::vat))
        .flatMap(id -> read(Mirror.VATS, Mirror.id(id)));
  }

  /** What a living vat runs. Heights from before release 0.2.0 do not say. */
  public Optional<Code> code(VatId vat) {
    return read(Mirror.CODE, Mirror.id(vat));
  }

  private <V> Optional<V> read(StoreMap<V> table, Bytes id) {
    return read(table.store().toString(), table.key(id)).map(table.decoder());
  }
}
