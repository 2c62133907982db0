package org.vatchain.cosmos.store;

import com.google.protobuf.ByteString;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.proof.Ics23;
import org.vatchain.proto.comet.ProofOp;
import org.vatchain.proto.comet.ProofOps;
import org.vatchain.proto.ics23.CommitmentProof;

/** The stores at one height, unmoved by later commits and pruning. For one thread at a time. */
public final class StoreView implements StateView, AutoCloseable {
  private final long height;
  private final Heights retained;
  private final StateView rows;
  private final Stores known;
  private @Nullable Runnable release;

  StoreView(long height, Heights retained, StateView rows, Stores known, Runnable release) {
    this.known = known;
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
    return roots().appHash();
  }

  /** The stores that exist at this height, in the order of their names. */
  public List<StoreKey> stores() {
    return roots().stores();
  }

  public Hash rootOf(StoreKey store) {
    return roots().of(store).hash();
  }

  /** Proves that a store has a key, with its value, or that it does not. */
  public ProofOps prove(StoreKey store, Bytes key) {
    Roots roots = roots();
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

  Roots roots() {
    return Roots.read(rows, known);
  }

  private static ProofOp op(String type, Bytes key, CommitmentProof proof) {
    return ProofOp.newBuilder()
        .setType(type)
        .setKey(ByteString.copyFrom(key.array()))
        .setData(proof.toByteString())
        .build();
  }
}
