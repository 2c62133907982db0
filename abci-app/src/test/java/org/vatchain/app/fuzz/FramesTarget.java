package org.vatchain.app.fuzz;

import static com.google.common.base.Preconditions.checkState;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.vatchain.app.abci.Frames;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.BadInput;
import org.vatchain.proto.abci.Request;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestFlush;

/** All that arrives on one ABCI connection. */
final class FramesTarget implements Target {
  @Override
  public List<byte[]> seeds() throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    ByteString tx = ByteString.copyFromUtf8("tx".repeat(80));
    AbciClient.wrap(RequestFinalizeBlock.newBuilder().setHeight(1).addTxs(tx).build())
        .writeDelimitedTo(stream);
    AbciClient.wrap(RequestFlush.getDefaultInstance()).writeDelimitedTo(stream);
    byte[] block = stream.toByteArray();
    AbciClient.wrap(TestChain.initChain(TestChain.GENESIS).build()).writeDelimitedTo(stream);
    return List.of(block, stream.toByteArray());
  }

  @Override
  public void parse(byte[] input) throws IOException {
    InputStream in = new BufferedInputStream(new ByteArrayInputStream(input), 16);
    for (int first = in.read(); first >= 0; first = in.read()) {
      Request request;
      try {
        request = Frames.read(first, in);
      } catch (EOFException | InvalidProtocolBufferException cutShort) {
        throw new BadInput("the peer hung up", cutShort);
      }
      checkState(Request.parseFrom(request.toByteString()).equals(request));
    }
  }
}
