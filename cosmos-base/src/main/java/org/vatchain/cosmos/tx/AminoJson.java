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
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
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
    return object(doc).getBytes(UTF_8);
  }

  /** Whether the document holds all that the transaction says. If not, it cannot be so signed. */
  public static boolean covers(Transaction.Decoded tx) {
    return tx.nested().isEmpty()
        && !tx.hasUnknownFields()
        && !tx.authInfo().hasTip()
        && !tx.body().hasTimeoutTimestamp();
  }

  /** Fields at their defaults are left out, but for amounts. A coin of the fee has no type. */
  private static String message(Message message, @Nullable MessageType<?> type) {
    SortedMap<String, String> fields = new TreeMap<>();
    boolean camelCase = type != null && type.camelCase();
    FieldDescriptor amount = message.getDescriptorForType().findFieldByName(AMOUNT);
    if (message instanceof Coin) {
      fields.put(AMOUNT, number(0));
    } else if (amount != null && amount.isRepeated()) {
      fields.put(AMOUNT, "[]");
    }
    message
        .getAllFields()
        .forEach(
            (field, value) ->
                fields.put(
                    camelCase ? field.getJsonName() : field.getName(),
                    value instanceof List<?> items
                        ? array(items, item -> value(field, item, type))
                        : value(field, value, type)));
    return object(fields);
  }

  private static String value(FieldDescriptor field, Object value, @Nullable MessageType<?> type) {
    return switch (field.getJavaType()) {
      case MESSAGE ->
          value instanceof Timestamp time
              ? string(Timestamps.toString(time))
              : message((Message) value, type);
      case STRING -> string((String) value);
      case LONG ->
          field.getType() == FieldDescriptor.Type.UINT64
              ? number((Long) value)
              : string(value.toString());
      case ENUM -> Integer.toString(((EnumValueDescriptor) value).getNumber());
      case BYTE_STRING -> {
        byte[] bytes = ((ByteString) value).toByteArray();
        yield string(
            type != null && field.getName().equals(type.signerField())
                ? new Address(Bytes.wrap(bytes)).toString()
                : Base64.getEncoder().encodeToString(bytes));
      }
      case INT, BOOLEAN, FLOAT, DOUBLE -> value.toString();
    };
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
