package org.vatchain.app.net;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.Callback;
import org.vatchain.cdp.BadInput;

/**
 * Gathers a request's body as it arrives. One that is refused is still read to its end, since a
 * client that is cut off while it sends would never see why.
 */
final class RestBody implements Content.Sink, AutoCloseable {
  private final ByteBudget.Share share;
  private final int bytesMax;
  private ByteString kept = ByteString.EMPTY;
  private long bytesSeen;

  RestBody(ByteBudget budget, int bytesMax) {
    this.share = budget.open();
    this.bytesMax = bytesMax;
  }

  @Override
  public void write(boolean last, ByteBuffer bytes, Callback written) {
    bytesSeen += bytes.remaining();
    if (bytesSeen <= bytesMax && share.grow(bytes.remaining())) {
      kept = kept.concat(ByteString.copyFrom(bytes));
    } else {
      close();
    }
    written.succeeded();
  }

  /** All of it, or else this throws its refusal. */
  ByteString whole() {
    if (bytesSeen > bytesMax) {
      throw new BadInput("the request is over " + bytesMax + " bytes");
    } else if (bytesSeen > kept.size()) {
      throw Busy.with("large requests").asRuntimeException();
    }
    return kept;
  }

  @Override
  public void close() {
    kept = ByteString.EMPTY;
    share.close();
  }
}
