package org.vatchain.cosmos.tx;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.vatchain.cosmos.crypto.Address;

/**
 * A kind of message that a transaction may hold.
 *
 * @param aminoName its {@code type} in an amino JSON sign document
 * @param signerField holds the address that must sign it, in Bech32 or as raw bytes. A dot leads
 *     into the first item of a list
 * @param signerKind what follows the chain's prefix in that address, such as "valoper"
 * @param camelCase whether amino JSON names its own fields in camel case
 * @param alwaysSigned the fields that amino JSON has even when they are empty
 * @param checker refuses what is wrong whatever the state, as the SDK's {@code ValidateBasic}
 * @param <M> the message
 */
public record MessageType<M extends Message>(
    M prototype,
    String aminoName,
    String signerField,
    String signerKind,
    boolean camelCase,
    List<String> alwaysSigned,
    Consumer<M> checker,
    BiFunction<M, MessageContext, Message> handler) {
  public static <M extends Message> MessageType<M> of(
      M prototype,
      String aminoName,
      String signerField,
      BiFunction<M, MessageContext, Message> handler) {
    MessageType<M> type =
        new MessageType<>(
            prototype, aminoName, signerField, "", false, List.of(), message -> {}, handler);
    type.signerValue(prototype); // Fails now if there is no such field.
    return type;
  }

  public MessageType<M> signedAs(String kind) {
    return new MessageType<>(
        prototype, aminoName, signerField, kind, camelCase, alwaysSigned, checker, handler);
  }

  public MessageType<M> inCamelCase() {
    return new MessageType<>(
        prototype, aminoName, signerField, signerKind, true, alwaysSigned, checker, handler);
  }

  public MessageType<M> alwaysSigning(String... fields) {
    return new MessageType<>(
        prototype,
        aminoName,
        signerField,
        signerKind,
        camelCase,
        List.of(fields),
        checker,
        handler);
  }

  public MessageType<M> checkedBy(Consumer<M> check) {
    return new MessageType<>(
        prototype, aminoName, signerField, signerKind, camelCase, alwaysSigned, check, handler);
  }

  public String url() {
    return urlOf(prototype);
  }

  /** Whether its signer is given as bytes, and not in Bech32. */
  public boolean hasRawSigner() {
    return signerValue(prototype) instanceof ByteString;
  }

  public static String urlOf(Message message) {
    return "/" + message.getDescriptorForType().getFullName();
  }

  Address signerOf(Message message) {
    Object signer = signerValue(message);
    return signer instanceof ByteString raw
        ? Address.of(raw)
        : Address.parse((String) signer, signerKind);
  }

  @SuppressWarnings("unchecked") // The message was found by this type's URL.
  void check(Message message) {
    checker.accept((M) message);
  }

  @SuppressWarnings("unchecked") // As above.
  Any run(Message message, MessageContext context) {
    return Any.pack(handler.apply((M) message, context), "/");
  }

  @CanIgnoreReturnValue
  private Object signerValue(Message message) {
    Object value = message;
    for (String name : Splitter.on('.').split(signerField)) {
      Message holder = (Message) value;
      FieldDescriptor field = holder.getDescriptorForType().findFieldByName(name);
      checkArgument(field != null, "%s has no field %s", aminoName, signerField);
      value = holder.getField(field);
      if (value instanceof List<?> items) {
        value =
            items.isEmpty()
                ? DynamicMessage.getDefaultInstance(field.getMessageType())
                : items.get(0);
      }
    }
    return value;
  }
}
