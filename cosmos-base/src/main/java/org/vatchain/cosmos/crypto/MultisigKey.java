package org.vatchain.cosmos.crypto;

import com.google.common.collect.Lists;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;
import org.vatchain.cdp.BadInput;
import org.vatchain.proto.multisig.LegacyAminoPubKey;
import org.vatchain.proto.tx.CompactBitArray;

/** Keys of which {@code threshold} must sign. Their order is part of the address. */
public record MultisigKey(int threshold, List<PublicKey> members) implements AccountKey {
  public static final String URL = "/" + LegacyAminoPubKey.getDescriptor().getFullName();

  // What amino's binary form, from which the address derives, begins each kind of key with.
  private static final ByteString MULTISIG_PREFIX = ByteString.fromHex("22c1f7e2");
  private static final ByteString MEMBER_PREFIX = ByteString.fromHex("eb5ae98721");

  public MultisigKey {
    if (threshold < 1 || threshold > members.size()) {
      throw new BadInput(
          "a multisig's threshold is from 1 to its " + members.size() + " keys, not " + threshold);
    }
  }

  @Override
  public Address address() {
    UnknownFieldSet.Field.Builder keys = UnknownFieldSet.Field.newBuilder();
    members.forEach(
        key ->
            keys.addLengthDelimited(
                MEMBER_PREFIX.concat(ByteString.copyFrom(key.bytes().array()))));
    UnknownFieldSet fields =
        UnknownFieldSet.newBuilder()
            .mergeVarintField(1, threshold)
            .addField(2, keys.build())
            .build();
    return Address.hashOf(MULTISIG_PREFIX.concat(fields.toByteString()).toByteArray());
  }

  @Override
  public Any toAny() {
    return Any.pack(
        LegacyAminoPubKey.newBuilder()
            .setThreshold(threshold)
            .addAllPublicKeys(Lists.transform(members, PublicKey::toAny))
            .build(),
        "/");
  }

  /** Marks the members that have signed. */
  public CompactBitArray bitsOf(Collection<PublicKey> signers) {
    byte[] bits = new byte[(members.size() + 7) / 8];
    for (int i = 0; i < members.size(); i++) {
      if (signers.contains(members.get(i))) {
        bits[i / 8] = (byte) (bits[i / 8] | mask(i));
      }
    }
    return CompactBitArray.newBuilder()
        .setExtraBitsStored(members.size() % 8)
        .setElems(ByteString.copyFrom(bits))
        .build();
  }

  /** The members that the bits mark, in order. Bits of another number mark none. */
  public List<PublicKey> markedBy(CompactBitArray bits) {
    if (bits.getElems().size() != (members.size() + 7) / 8
        || bits.getExtraBitsStored() != members.size() % 8) {
      return List.of();
    }
    return IntStream.range(0, members.size())
        .filter(i -> (bits.getElems().byteAt(i / 8) & mask(i)) != 0)
        .mapToObj(members::get)
        .toList();
  }

  private static int mask(int index) {
    return 0x80 >> (index % 8);
  }
}
