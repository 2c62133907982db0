package org.vatchain.cosmos.light;

import com.google.common.collect.ImmutableMap;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.Hash;

/** Copies of a message that each differ from it in one place. */
public final class Alterations {
  private Alterations() {}

  /**
   * By the path of the field that was altered. An item of a list is also left out, and repeated.
   */
  public static Map<String, Message> of(Message message) {
    Map<String, Message> copies = new LinkedHashMap<>();
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      String name = "." + field.getName();
      if (!field.isRepeated()) {
        ofValue(message.getField(field))
            .forEach(
                (path, value) ->
                    copies.put(name + path, message.toBuilder().setField(field, value).build()));
        continue;
      }
      List<?> items = (List<?>) message.getField(field);
      for (int i = 0; i < items.size(); i++) {
        int index = i;
        String item = name + "[" + i + "]";
        ofValue(items.get(i))
            .forEach(
                (path, value) ->
                    copies.put(
                        item + path,
                        message.toBuilder().setRepeatedField(field, index, value).build()));
        List<Object> fewer = new ArrayList<>(items);
        fewer.remove(i);
        copies.put(item + " left out", message.toBuilder().setField(field, fewer).build());
        copies.put(
            item + " repeated", message.toBuilder().addRepeatedField(field, items.get(i)).build());
      }
    }
    return copies;
  }

  private static Map<String, ?> ofValue(Object value) {
    if (value instanceof Message message) {
      return of(message);
    } else if (value instanceof ByteString bytes) {
      byte[] flipped = bytes.isEmpty() ? new byte[Hash.SIZE] : bytes.toByteArray();
      flipped[0] ^= 1;
      return ImmutableMap.of(
          "", ByteString.copyFrom(flipped), " longer", bytes.concat(ByteString.fromHex("00")));
    } else if (value instanceof EnumValueDescriptor constant) {
      List<EnumValueDescriptor> all = constant.getType().getValues();
      return ImmutableMap.of("", all.get((constant.getIndex() + 1) % all.size()));
    } else if (value instanceof Long number) {
      return ImmutableMap.of("", number + 1, " huge", Long.MAX_VALUE, " negative", -1L);
    } else if (value instanceof Boolean flag) {
      return ImmutableMap.of("", !flag);
    } else if (value instanceof Integer number) {
      return ImmutableMap.of("", number + 1, " negative", -1);
    }
    return ImmutableMap.of("", value + "x");
  }
}
