package org.vatchain.node.forensics;

import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.worker.vat.VatRecords;

/** How to read the records of each kind of CDP. */
enum Dialect {
  VAT {
    @Override
    Object input(Bytes encoded) {
      return Codec.of(VatInput.class).decode(encoded);
    }

    @Override
    Object output(Bytes encoded) {
      return Codec.of(VatOutput.class).decode(encoded);
    }

    @Override
    String key(Bytes key) {
      return VatRecords.describeKey(key);
    }

    @Override
    String value(Bytes key, Bytes value) {
      return VatRecords.describeValue(key, value);
    }
  },

  KERNEL {
    @Override
    Object input(Bytes encoded) {
      return Codec.of(Block.class).decode(encoded);
    }

    @Override
    Object output(Bytes encoded) {
      return Codec.of(BlockOutput.class).decode(encoded);
    }

    @Override
    String key(Bytes key) {
      return Shown.bytes(key);
    }

    @Override
    String value(Bytes key, Bytes value) {
      return Shown.bytes(value);
    }
  };

  abstract Object input(Bytes encoded);

  abstract Object output(Bytes encoded);

  abstract String key(Bytes key);

  abstract String value(Bytes key, Bytes value);
}
