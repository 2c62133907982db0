package org.vatchain.app.tx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.proto.bank.MsgSend;
import org.vatchain.app.proto.base.Coin;
import org.vatchain.app.proto.tx.Fee;
import org.vatchain.cdp.Bytes;

/** The document that SIGN_MODE_LEGACY_AMINO_JSON signs, byte for byte as Go writes it. */
final class AminoJson {
  private AminoJson() {}

  static byte[] signDoc(Transaction.Decoded tx, String chainId, long accountNumber, long sequence) {
    Fee fee = tx.authInfo().getFee();
    SortedMap<String, String> feeFields = new TreeMap<>();
    feeFields.put("amount", array(fee.getAmountList(), AminoJson::message));
    feeFields.put("gas", number(fee.getGasLimit()));
    if (!fee.getPayer().isEmpty()) {
      feeFields.put("payer", string(fee.getPayer()));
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
                    + message(each.message())
                    + "}"));
    doc.put("sequence", number(sequence));
    if (tx.body().getTimeoutHeight() != 0) {
      doc.put("timeout_height", number(tx.body().getTimeoutHeight()));
    }
    return object(doc).getBytes(UTF_8);
  }

  /** Whether the document holds all that the transaction says. If not, it cannot be so signed. */
  static boolean covers(Transaction.Decoded tx) {
    return !tx.hasUnknownFields() && !tx.authInfo().hasTip() && !tx.body().hasTimeoutTimestamp();
  }

  /** Fields at their defaults are left out, but for amounts. Agoric's are in camel case. */
  private static String message(Message message) {
    SortedMap<String, String> fields = new TreeMap<>();
    boolean camelCase = message.getDescriptorForType().getFullName().startsWith("agoric.");
    if (message instanceof Coin) {
      fields.put("amount", number(0));
    } else if (message instanceof MsgSend) {
      fields.put("amount", "[]");
    }
    message
        .getAllFields()
        .forEach(
            (field, value) ->
                fields.put(
                    camelCase ? field.getJsonName() : field.getName(),
                    value instanceof List<?> items
                        ? array(items, item -> value(field, item))
                        : value(field, value)));
    return object(fields);
  }

  private static String value(FieldDescriptor field, Object value) {
    return switch (field.getJavaType()) {
      case MESSAGE -> message((Message) value);
      case STRING -> string((String) value);
      case LONG ->
          field.getType() == FieldDescriptor.Type.UINT64
              ? number((Long) value)
              : string(value.toString());
      case ENUM -> Integer.toString(((EnumValueDescriptor) value).getNumber());
      case BYTE_STRING -> {
        byte[] bytes = ((ByteString) value).toByteArray();
        yield string(
            field.getName().equals(MessageType.RAW_SIGNER_FIELD)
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
