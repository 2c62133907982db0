package org.vatchain.cosmos.tx;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import java.io.IOException;
import org.vatchain.cdp.BadInput;

/**
 * Parses a stranger's protobuf, and first counts its fields. Two bytes make a field, and a field
 * takes tens of bytes of heap, or hundreds if it is unknown. One count covers all that it parses.
 */
public final class CountingParser {
  private static final int FIELDS_MAX = 32_768;
  private static final int UNKNOWN_FIELDS_MAX = 16;
  private static final int DEPTH_MAX = 32;

  private long fields;
  private long unknownFields;

  /** Too many fields are {@link BadInput}. */
  @SuppressWarnings("unchecked") // A message's parser gives its own type.
  public <M extends Message> M parse(M prototype, ByteString bytes) throws IOException {
    count(prototype.getDescriptorForType(), bytes.newCodedInput(), 0);
    return (M) prototype.getParserForType().parseFrom(bytes);
  }

  private void count(Descriptor type, CodedInputStream in, int depth) throws IOException {
    require(depth <= DEPTH_MAX, DEPTH_MAX, "levels of fields");
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      FieldDescriptor field = type.findFieldByNumber(WireFormat.getTagFieldNumber(tag));
      int wireType = WireFormat.getTagWireType(tag);
      boolean delimited = wireType == WireFormat.WIRETYPE_LENGTH_DELIMITED;
      if (field != null && delimited && field.getType() == FieldDescriptor.Type.MESSAGE) {
        int outerLimit = in.pushLimit(in.readRawVarint32());
        count(field.getMessageType(), in, depth + 1);
        in.popLimit(outerLimit);
      } else if (field != null && delimited && field.isPackable()) {
        fields += skip(in, tag);
      } else if (field != null && wireType == field.getLiteType().getWireType()) {
        skip(in, tag);
      } else {
        int bytes = skip(in, tag);
        unknownFields += wireType == WireFormat.WIRETYPE_START_GROUP ? bytes : 1;
      }
      fields++;
      require(fields <= FIELDS_MAX, FIELDS_MAX, "fields");
      require(unknownFields <= UNKNOWN_FIELDS_MAX, UNKNOWN_FIELDS_MAX, "unknown fields");
    }
  }

  /** Gives the value's size. A packed list or a group has no more items than that. */
  @CanIgnoreReturnValue
  private static int skip(CodedInputStream in, int tag) throws IOException {
    int start = in.getTotalBytesRead();
    if (!in.skipField(tag)) {
      throw new InvalidProtocolBufferException("a group ends that never began");
    }
    return in.getTotalBytesRead() - start;
  }

  private static void require(boolean holds, int max, String unit) {
    if (!holds) {
      throw new BadInput("it has over " + max + " " + unit);
    }
  }
}
