package org.vatchain.remote.link;

import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.TrackSize;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.codec.Decoder;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.worker.protocol.StoredVat;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatOutput;

/** How a {@link Request} ended. */
sealed interface Result {
  Codec<Result> CODEC = Codec.of(Result.class);

  @Tag(1)
  record Done() implements Result {}

  @Tag(2)
  record Ran(VatOutput output, Hash hash, List<TrackSize> sizes, Span span) implements Result {
    Cdp.Collected<VatOutput> collected() {
      return new Cdp.Collected<>(output, hash, sizes, span);
    }
  }

  @Tag(20)
  record Reached(long computrons) implements Result {}

  @Tag(3)
  record Holds(StoredVat.Extent extent) implements Result {}

  @Tag(4)
  record Recalled(List<StoredVat.Saved> steps) implements Result {}

  @Tag(5)
  record Listed(List<VatId> vats) implements Result {}

  /**
   * It threw, or a request that it depends on did.
   *
   * @param breach whether the caller broke the CDP contract; otherwise it is a local fault
   */
  @Tag(Failed.TAG)
  record Failed(boolean breach, String message) implements Result {
    static final int TAG = 6;

    static Failed of(Throwable cause) {
      boolean breach = cause instanceof IllegalStateException;
      boolean explained = breach || cause instanceof LocalFault || cause instanceof BadInput;
      return new Failed(breach, explained ? String.valueOf(cause.getMessage()) : cause.toString());
    }

    /** Reads only the tag, since a step's result may be large. */
    static boolean is(Bytes result) {
      return new Decoder(result).number() == TAG;
    }
  }
}
