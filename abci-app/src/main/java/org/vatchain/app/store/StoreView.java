package org.vatchain.app.store;

import com.google.protobuf.ByteString;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.proof.Ics23;
import org.vatchain.app.proto.comet.ProofOp;
import org.vatchain.app.proto.comet.ProofOps;
import org.vatchain.app.proto.ics23.CommitmentProof;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/** The stores at one height, unmoved by later commits and pruning. For one thread at a time. */
public final class StoreView implements StateView, AutoCloseable {
  private final long height;
  private final Heights retained;
  private final StateView rows;
  private @Nullable Runnable release;

  StoreView(long height, Heights retained, StateView rows, Runnable release) {
    this.height = height;
    this.retained = retained;
    this.rows = rows;
    this.release = release;
  }

  public long height() {
    return height;
  }

  public Heights retained() {
    return retained;
  }

  public Hash appHash() {
    return Roots.read(rows).appHash();
  }

  public Hash rootOf(StoreName store) {
    return Roots.read(rows).of(store).hash();
  }

  /** Proves that a store has a key, with its value, or that it does not. */
  public ProofOps prove(StoreName store, Bytes key) {
    Roots roots = Roots.read(rows);
    return ProofOps.newBuilder()
        .addOps(op(Ics23.SMT_OP, key, new Prover(rows, store, roots.of(store)).prove(key)))
        .addOps(op(Ics23.SIMPLE_OP, Bytes.of(store.toString()), roots.prove(store)))
        .build();
  }

  @Override
  public @Nullable Bytes get(Bytes key) {
    return rows.get(key);
  }

  @Override
  public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
    return rows.keys(range, reverse, limit);
  }

  @Override
  public void close() {
    if (release != null) {
      release.run();
      release = null;
    }
  }

  private static ProofOp op(String type, Bytes key, CommitmentProof proof) {
    return ProofOp.newBuilder()
        .setType(type)
        .setKey(ByteString.copyFrom(key.array()))
        .setData(proof.toByteString())
        .build();
  }
}
