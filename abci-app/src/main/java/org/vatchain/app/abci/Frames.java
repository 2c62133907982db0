package org.vatchain.app.abci;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.vatchain.cdp.BadInput;
import org.vatchain.proto.abci.Request;

/** How requests lie on an ABCI socket: each behind its length, as a varint. */
public final class Frames {
  private Frames() {}

  /**
   * Reads the request that begins with {@code firstByte}, from a stream that supports marks.
   *
   * @throws BadInput with the evidence, if the peer speaks something else
   */
  public static Request read(int firstByte, InputStream in) throws IOException {
    int length = CodedInputStream.readRawVarint32(firstByte, in);
    if (length < 2 || length > SocketServer.REQUEST_BYTES_MAX) {
      throw new BadInput("it sent a frame of " + Integer.toUnsignedString(length) + " bytes");
    }
    // A request is one field, which states its own length. Comparing the two names a peer that
    // frames otherwise at once, where reading on would wait for bytes that never come.
    in.mark(20);
    int tag = CodedInputStream.readRawVarint32(in.read(), in);
    int inner = CodedInputStream.readRawVarint32(in.read(), in);
    in.reset();
    long stated =
        (long) CodedOutputStream.computeUInt32SizeNoTag(tag)
            + CodedOutputStream.computeUInt32SizeNoTag(inner)
            + inner;
    if (length != stated) {
      throw new BadInput(
          length == 2 * stated
              ? "its lengths are zig-zag encoded, as in CometBFT 0.34"
              : "it sent something other than ABCI");
    }
    byte[] frame = in.readNBytes(length);
    if (frame.length < length) {
      throw new EOFException("in the middle of a request");
    }
    try {
      return Request.parseFrom(frame);
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput("it sent a request that cannot be decoded", e);
    }
  }
}
