package org.vatchain.cosmos.proof;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Encoder;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.proto.ics23.HashOp;
import org.vatchain.proto.ics23.InnerOp;
import org.vatchain.proto.ics23.LeafOp;
import org.vatchain.proto.ics23.LengthOp;

/** The hashing of ICS-23's {@code SmtSpec}, for a store, and {@code TendermintSpec}, above them. */
public final class Ics23 {
  public static final String SMT_OP = "ics23:smt";
  public static final String SIMPLE_OP = "ics23:simple";

  static final ByteString LEAF_PREFIX = ByteString.copyFrom(new byte[] {0});
  static final ByteString INNER_PREFIX = ByteString.copyFrom(new byte[] {1});

  public static final LeafOp SMT_LEAF = leaf(HashOp.SHA256, LengthOp.NO_PREFIX);
  public static final LeafOp SIMPLE_LEAF = leaf(HashOp.NO_HASH, LengthOp.VAR_PROTO);

  private Ics23() {}

  /** The hash of an entry, whose {@code path} is the hash of its key. */
  public static Hash leafHash(Hash path, Bytes value) {
    return join(0, path, Hash.of(value.array()));
  }

  public static Hash innerHash(Hash left, Hash right) {
    return join(1, left, right);
  }

  /** The leaf that a store's root makes under the app hash. */
  public static Hash storeHash(String name, Hash root) {
    Bytes rootHash = Hash.of(root.bytes().array()).bytes();
    return Hash.of(new Encoder().number(0).text(name).bytes(rootHash).toBytes().array());
  }

  /** One step up a proof, from the right or the left child. */
  public static InnerOp step(boolean fromRight, Hash sibling) {
    ByteString other = CometBytes.bytesOf(sibling);
    return InnerOp.newBuilder()
        .setHash(HashOp.SHA256)
        .setPrefix(fromRight ? INNER_PREFIX.concat(other) : INNER_PREFIX)
        .setSuffix(fromRight ? ByteString.EMPTY : other)
        .build();
  }

  private static Hash join(int prefix, Hash first, Hash second) {
    ByteBuffer joined = ByteBuffer.allocate(1 + 2 * Hash.SIZE).put((byte) prefix);
    return Hash.of(joined.put(first.bytes().array()).put(second.bytes().array()).array());
  }

  private static LeafOp leaf(HashOp prehashKey, LengthOp length) {
    return LeafOp.newBuilder()
        .setHash(HashOp.SHA256)
        .setPrehashKey(prehashKey)
        .setPrehashValue(HashOp.SHA256)
        .setLength(length)
        .setPrefix(LEAF_PREFIX)
        .build();
  }
}
