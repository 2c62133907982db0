package org.vatchain.app.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ListMultimap;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import java.util.List;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;

/** Reads a URL's parameters as the SDK's gateway does, and gives them as a request's JSON. */
final class UrlFields {
  /** What Go's {@code strconv.ParseBool} takes. */
  private static final Pattern TRUE = Pattern.compile("1|t|T|true|True|TRUE");

  private static final Pattern FALSE = Pattern.compile("0|f|F|false|False|FALSE");

  private UrlFields() {}

  /** A name is a field's, after those of the messages that hold it. Any other is ignored. */
  static ObjectNode read(Descriptor type, ListMultimap<String, String> parameters) {
    ObjectNode json = Json.object();
    for (String name : parameters.keySet()) {
      put(json, type, name, parameters.get(name));
    }
    return json;
  }

  private static void put(ObjectNode json, Descriptor type, String path, List<String> values) {
    List<String> names = Splitter.on('.').limit(2).splitToList(path);
    for (FieldDescriptor field : type.getFields()) {
      if (!names.get(0).equals(field.getName()) && !names.get(0).equals(field.getJsonName())) {
        continue;
      }
      boolean holdsFields = field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
      if (holdsFields != (names.size() == 2)) {
        throw new BadInput(Text.quote(path) + " names no field that a URL can set");
      } else if (holdsFields) {
        put(json.withObjectProperty(field.getName()), field.getMessageType(), names.get(1), values);
      } else if (field.isRepeated()) {
        values.forEach(value -> json.withArrayProperty(field.getName()).add(text(field, value)));
      } else {
        json.put(field.getName(), text(field, values.get(0)));
      }
    }
  }

  /** Protobuf's JSON takes any value in quotes. */
  private static String text(FieldDescriptor field, String value) {
    return switch (field.getJavaType()) {
      case BOOLEAN -> Boolean.toString(flag(field, value));
      case ENUM -> constant(field, value);
      // Clients often leave the plus signs of base64 unescaped.
      case BYTE_STRING -> value.replace(' ', '+');
      default -> value;
    };
  }

  private static boolean flag(FieldDescriptor field, String value) {
    boolean set = TRUE.matcher(value).matches();
    if (!set && !FALSE.matcher(value).matches()) {
      throw new BadInput(field.getName() + " is true or false, not " + Text.quote(value));
    }
    return set;
  }

  private static String constant(FieldDescriptor field, String value) {
    List<EnumValueDescriptor> known = field.getEnumType().getValues();
    return known.stream()
        .filter(
            each -> value.equals(each.getName()) || value.equals(String.valueOf(each.getNumber())))
        .map(EnumValueDescriptor::getName)
        .findFirst()
        .orElseThrow(
            () ->
                new BadInput(
                    "%s is one of %s, not %s"
                        .formatted(field.getName(), known, Text.quote(value))));
  }
}
