package org.vatchain.cosmos.tx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.tx.Fee;

/** The document that SIGN_MODE_LEGACY_AMINO_JSON signs, byte for byte as Go writes it. */
public final class AminoJson {
  private static final String AMOUNT = "amount";

  private AminoJson() {}

  public static byte[] signDoc(
      Transaction.Decoded tx, String chainId, long accountNumber, long sequence) {
    Fee fee = tx.authInfo().getFee();
    SortedMap<String, String> feeFields = new TreeMap<>();
    feeFields.put("amount", array(fee.getAmountList(), coin -> message(coin, null)));
    feeFields.put("gas", number(fee.getGasLimit()));
    if (!fee.getPayer().isEmpty()) {
      feeFields.put("payer", string(fee.getPayer()));
    }
    if (!fee.getGranter().isEmpty()) {
      feeFields.put("granter", string(fee.getGranter()));
    }
    SortedMap<String, String> doc = new TreeMap<>();
    doc.put("account_number", number(accountNumber));
    doc.put("chain_id", string(chainId));
    doc.put("fee", object(feeFields));
    doc.put("memo", string(tx.body().getMemo()));
    doc.put(
        "msgs",
        array(
            tx.messages(),
            each ->
                "{\"type\":"
                    + string(each.type().aminoName())
                    + ",\"value\":"
                    + message(each.message(), each.type())
                    + "}"));
    doc.put("sequence", number(sequence));
    if (tx.body().getTimeoutHeight() != 0) {
      doc.put("timeout_height", number(tx.body().getTimeoutHeight()));
    }
    if (tx.body().hasTimeoutTimestamp()) {
      doc.put("timeout_timestamp", time(tx.body().getTimeoutTimestamp()));
    }
    return object(doc).getBytes(UTF_8);
  }

  /** Whether the document holds all that the transaction says. If not, it cannot be so signed. */
  public static boolean covers(Transaction.Decoded tx) {
    return tx.nested().isEmpty() && !tx.hasUnknownFields() && !tx.authInfo().hasTip();
  }

  /** Only a transaction's own messages have a type. Those within them have no special rules. */
  private static String message(Message message, @Nullable MessageType<?> type) {
    SortedMap<String, String> fields = new TreeMap<>();
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      String name = type != null && type.camelCase() ? field.getJsonName() : field.getName();
      Object value = message.getField(field);
      if (value instanceof List<?> items) {
        if (!items.isEmpty() || field.getName().equals(AMOUNT)) {
          fields.put(name, array(items, item -> value(field, item)));
        }
      } else if (type != null
          && field.getName().equals(type.signerField())
          && type.hasRawSigner()) {
        fields.put(name, string(type.signerOf(message).toString()));
      } else if (message.hasField(field)
          || (type != null && type.alwaysSigned().contains(field.getName()))) {
        fields.put(name, value(field, value));
      }
    }
    if (message instanceof Coin) {
      fields.putIfAbsent(AMOUNT, number(0));
    }
    return object(fields);
  }

  private static String value(FieldDescriptor field, Object value) {
    return switch (field.getJavaType()) {
      case MESSAGE -> value instanceof Timestamp time ? time(time) : message((Message) value, null);
      case STRING -> string((String) value);
      case LONG ->
          field.getType() == FieldDescriptor.Type.UINT64
              ? number((Long) value)
              : string(value.toString());
      case ENUM -> Integer.toString(((EnumValueDescriptor) value).getNumber());
      case BYTE_STRING -> {
        byte[] bytes = ((ByteString) value).toByteArray();
        yield bytes.length == 0 && !field.isRepeated()
            ? "null"
            : string(Base64.getEncoder().encodeToString(bytes));
      }
      case INT, BOOLEAN, FLOAT, DOUBLE -> value.toString();
    };
  }

  /** Go ends a fraction of a second at its last digit that is not 0. */
  private static String time(Timestamp time) {
    return string(Timestamps.toString(time).replaceFirst("(\\.[0-9]*[1-9])0+Z", "$1Z"));
  }

  private static String object(SortedMap<String, String> fields) {
    return fields.entrySet().stream()
        .map(field -> string(field.getKey()) + ":" + field.getValue())
        .collect(joining(",", "{", "}"));
  }

  private static <T> String array(List<T> items, Function<T, String> writer) {
    return items.stream().map(writer).collect(joining(",", "[", "]"));
  }

  private static String number(long unsigned) {
    return '"' + Long.toUnsignedString(unsigned) + '"';
  }

  private static String string(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      int shortForm = "\"\\\n\r\t\b\f".indexOf(unit);
      if (shortForm >= 0) {
        quoted.append('\\').append("\"\\nrtbf".charAt(shortForm));
      } else if (unit < ' '
          || unit == '<'
          || unit == '>'
          || unit == '&'
          || unit == 0x2028
          || unit == 0x2029) {
        quoted.append("\\u").append(HexFormat.of().toHexDigits(unit));
      } else {
        quoted.append(unit);
      }
    }
    return quoted.append('"').toString();
  }
}
