package org.vatchain.cosmos.tx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CaseFormat;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.amino.Amino;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.TxBody;

/** The document that SIGN_MODE_LEGACY_AMINO_JSON signs, byte for byte as Go writes it. */
public final class AminoJson {
  /** Of a duration, which is written in nanoseconds. */
  static final long SECONDS_MAX = Long.MAX_VALUE / 1_000_000_000 - 1;

  private final TxRules rules;

  private AminoJson(TxRules rules) {
    this.rules = rules;
  }

  public static byte[] signDoc(
      Transaction.Decoded tx, String chainId, long accountNumber, long sequence) {
    return new AminoJson(tx.rules())
        .signDoc(tx.body(), tx.authInfo().getFee(), chainId, accountNumber, sequence);
  }

  private byte[] signDoc(TxBody body, Fee fee, String chainId, long accountNumber, long sequence) {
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
    doc.put("memo", string(body.getMemo()));
    doc.put("msgs", array(body.getMessagesList(), this::packed));
    doc.put("sequence", number(sequence));
    if (body.getTimeoutHeight() != 0) {
      doc.put("timeout_height", number(body.getTimeoutHeight()));
    }
    if (body.hasTimeoutTimestamp()) {
      doc.put("timeout_timestamp", time(body.getTimeoutTimestamp()));
    }
    return object(doc).getBytes(UTF_8);
  }

  /** Whether the document holds all that the transaction says. If not, it cannot be so signed. */
  public static boolean covers(Transaction.Decoded tx) {
    return !tx.hasUnknownFields() && !tx.authInfo().hasTip();
  }

  private String packed(Any any) {
    Message message = rules.unpack(any);
    TxRules.Route route = rules.messages().get(any.getTypeUrl());
    if (route != null) {
      return typed(route.type().aminoName(), message(message, route.type()));
    }
    String name = message.getDescriptorForType().getOptions().getExtension(Amino.name);
    return typed(name.isEmpty() ? any.getTypeUrl() : name, message(message, null));
  }

  /** A message that a module serves has a type, which may add rules to those of its options. */
  private String message(Message message, @Nullable MessageType<?> type) {
    Descriptor descriptor = message.getDescriptorForType();
    if (descriptor.getOptions().getExtension(Amino.messageEncoding).equals("key_field")) {
      FieldDescriptor key = descriptor.findFieldByName("key");
      return value(key, message.getField(key));
    }
    SortedMap<String, String> fields = new TreeMap<>();
    for (FieldDescriptor field : descriptor.getFields()) {
      String name = nameOf(field, type);
      OneofDescriptor oneof = field.getRealContainingOneof();
      if (oneof != null) {
        fields.put(
            CaseFormat.LOWER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, oneof.getName()),
            chosen(message, oneof));
      } else if (type != null
          && field.getName().equals(type.signerField())
          && type.hasRawSigner()) {
        fields.put(name, string(type.signerOf(message).toString()));
      } else if ((field.isRepeated()
              ? message.getRepeatedFieldCount(field) > 0
              : message.hasField(field))
          || field.getOptions().getExtension(Amino.dontOmitempty)
          || (type != null && type.alwaysSigned().contains(field.getName()))) {
        fields.put(name, field(message, field));
      }
    }
    if (message instanceof Coin coin && coin.getAmount().isEmpty()) {
      fields.put("amount", number(0));
    }
    return object(fields);
  }

  private static String nameOf(FieldDescriptor field, @Nullable MessageType<?> type) {
    String given = field.getOptions().getExtension(Amino.fieldName);
    if (!given.isEmpty()) {
      return given;
    }
    return type != null && type.camelCase() ? field.getJsonName() : field.getName();
  }

  private String chosen(Message message, OneofDescriptor oneof) {
    FieldDescriptor field = message.getOneofFieldDescriptor(oneof);
    return field == null
        ? "null"
        : typed(
            field.getOptions().getExtension(Amino.oneofName),
            "{" + string(nameOf(field, null)) + ":" + field(message, field) + "}");
  }

  private String field(Message message, FieldDescriptor field) {
    Object value = message.getField(field);
    String encoding = field.getOptions().getExtension(Amino.encoding);
    if (value instanceof List<?> items) {
      return items.isEmpty() && !encoding.equals("legacy_coins")
          ? "null"
          : array(items, item -> value(field, item));
    } else if (encoding.equals("legacy_address") && value instanceof ByteString raw) {
      return string(Address.bech32(Address.prefix(), raw.toByteArray()));
    } else if (SdkJson.isDecimal(field) && value instanceof String digits) {
      return string(digits.isEmpty() ? "0" : Dec.fromWire(digits).toString());
    }
    return value instanceof Any && !message.hasField(field) ? "null" : value(field, value);
  }

  private String inner(Message message) {
    if (message instanceof Timestamp time) {
      return time(time);
    } else if (message instanceof Duration span) {
      return string(Long.toString(Durations.toNanos(span)));
    }
    return message instanceof Any any ? packed(any) : message(message, null);
  }

  private static String typed(String type, String value) {
    return "{\"type\":" + string(type) + ",\"value\":" + value + "}";
  }

  private String value(FieldDescriptor field, Object value) {
    return switch (field.getJavaType()) {
      case MESSAGE -> inner((Message) value);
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
      case INT ->
          field.getType() == FieldDescriptor.Type.UINT32
              ? Integer.toUnsignedString((Integer) value)
              : value.toString();
      case BOOLEAN, FLOAT, DOUBLE -> value.toString();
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
