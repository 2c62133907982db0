package org.vatchain.node.forensics;

import java.util.function.BiFunction;
import java.util.function.Function;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.worker.vat.VatRecords;

/** How to read the records of one kind of CDP. */
record Dialect(
    Codec<?> inputs,
    Codec<?> outputs,
    Function<Bytes, String> keys,
    BiFunction<Bytes, Bytes, String> values) {
  static final Dialect VAT =
      new Dialect(
          Codec.of(VatInput.class),
          Codec.of(VatOutput.class),
          VatRecords::describeKey,
          VatRecords::describeValue);

  static final Dialect KERNEL =
      new Dialect(
          Codec.of(Block.class),
          Codec.of(BlockOutput.class),
          Bytes::escaped,
          (key, value) -> value.escaped());

  String key(Bytes key) {
    return keys.apply(key);
  }

  String value(Bytes key, Bytes value) {
    return values.apply(key, value);
  }
}
