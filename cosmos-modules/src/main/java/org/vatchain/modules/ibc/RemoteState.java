package org.vatchain.modules.ibc;

import com.google.common.primitives.UnsignedLong;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Instant;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.proof.Proofs;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.CountingParser;
import org.vatchain.proto.ibc.client.Height;
import org.vatchain.proto.ibc.commitment.MerkleProof;
import org.vatchain.proto.ibc.connection.ConnectionEnd;

/**
 * One store of another chain at one height, of which only what is proved is believed.
 *
 * @param client an active one
 */
record RemoteState(Context context, TendermintClient client, IbcHeight height, ByteString store) {
  /** Turns a connection's delay into blocks, so that a leap in time cannot cut it short. */
  static final long BLOCK_NANOS = 30_000_000_000L;

  private static final int PROOF_BYTES_MAX = 256 << 10;
  private static final long GAS_PER_PROOF = 5000;

  /** The IBC store at the other end of a connection. */
  static RemoteState across(Context context, ConnectionEnd connection, Height height) {
    return new RemoteState(
        context,
        TendermintClient.active(context, connection.getClientId()),
        IbcHeight.of(height),
        connection.getCounterparty().getPrefix().getKeyPrefix());
  }

  /** The same, once the connection's delay has given others time to show misbehaviour. */
  static RemoteState afterDelay(Context context, ConnectionEnd connection, Height height) {
    RemoteState remote = across(context, connection, height);
    if (connection.getDelayPeriod() != 0) {
      remote.requireAge(UnsignedLong.fromLongBits(connection.getDelayPeriod()).bigIntegerValue());
    }
    return remote;
  }

  Instant time() {
    return ClientTerms.timeOf(client.believed(context.state(), height));
  }

  <V> void requireEntry(ByteString proof, StoreMap<V> table, Bytes id, V value) {
    requireEntry(proof, table.key(id), table.encoder().apply(value));
  }

  void requireEntry(ByteString proof, Bytes key, Bytes value) {
    Optional<Bytes> found = read(proof, key);
    IbcError.INVALID_PROOF.unless(found.isPresent(), "the other chain has no %s", key);
    IbcError.INVALID_PROOF.unless(
        found.equals(Optional.of(value)), "the other chain has another value at %s", key);
  }

  void requireAbsent(ByteString proof, Bytes key) {
    IbcError.INVALID_PROOF.unless(read(proof, key).isEmpty(), "the other chain has %s", key);
  }

  private Optional<Bytes> read(ByteString proof, Bytes key) {
    IbcError.INVALID_PROOF.unless(
        proof.size() <= PROOF_BYTES_MAX, "it has over %s bytes", PROOF_BYTES_MAX);
    context.gas().charge(GAS_PER_PROOF, "ibc proof");
    ByteString root = client.believed(context.state(), height).getRoot().getHash();
    return IbcError.INVALID_PROOF
        .code()
        .unlessValid(
            key + " at height " + height,
            () -> Proofs.verify(root, client.format(), store, key, parse(proof).getProofsList()));
  }

  private void requireAge(BigInteger nanos) {
    BlockTime now = context.block();
    BlockTime arrival =
        IbcStore.arrivals(client.id()).find(context.state(), height.id()).orElse(now);
    IbcError.DELAY_NOT_PASSED.unless(
        covers(now.timeMillis() - arrival.timeMillis(), 1_000_000, nanos)
            && covers(now.height() - arrival.height(), BLOCK_NANOS, nanos),
        "the client must have had height %s for %s nanoseconds, and a block for each 30 seconds",
        height,
        nanos);
  }

  private static boolean covers(long count, long nanosEach, BigInteger nanos) {
    return BigInteger.valueOf(count).multiply(BigInteger.valueOf(nanosEach)).compareTo(nanos) >= 0;
  }

  private static MerkleProof parse(ByteString proof) {
    try {
      return new CountingParser().parse(MerkleProof.getDefaultInstance(), proof);
    } catch (IOException e) {
      throw new BadInput("the proof cannot be decoded", e);
    }
  }
}
