package org.vatchain.cosmos.tx;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.List;
import java.util.function.BiFunction;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;

/**
 * A kind of message that a transaction may hold.
 *
 * @param aminoName its {@code type} in an amino JSON sign document
 * @param signerField holds the address that must sign it, in Bech32 or as raw bytes
 * @param camelCase whether amino JSON names its own fields in camel case
 * @param alwaysSigned the fields that amino JSON has even when they are empty
 * @param <M> the message
 */
public record MessageType<M extends Message>(
    M prototype,
    String aminoName,
    String signerField,
    boolean camelCase,
    List<String> alwaysSigned,
    BiFunction<M, MessageContext, Message> handler) {

  public static <M extends Message> MessageType<M> of(
      M prototype,
      String aminoName,
      String signerField,
      BiFunction<M, MessageContext, Message> handler) {
    checkArgument(
        prototype.getDescriptorForType().findFieldByName(signerField) != null,
        "%s has no field %s",
        aminoName,
        signerField);
    return new MessageType<>(prototype, aminoName, signerField, false, List.of(), handler);
  }

  public MessageType<M> inCamelCase() {
    return new MessageType<>(prototype, aminoName, signerField, true, alwaysSigned, handler);
  }

  public MessageType<M> alwaysSigning(String... fields) {
    return new MessageType<>(
        prototype, aminoName, signerField, camelCase, List.of(fields), handler);
  }

  public String url() {
    return urlOf(prototype);
  }

  /** Whether its signer is given as bytes, and not in Bech32. */
  public boolean hasRawSigner() {
    return prototype.getField(prototype.getDescriptorForType().findFieldByName(signerField))
        instanceof ByteString;
  }

  public static String urlOf(Message message) {
    return "/" + message.getDescriptorForType().getFullName();
  }

  Address signerOf(Message message) {
    Object signer = message.getField(message.getDescriptorForType().findFieldByName(signerField));
    return signer instanceof ByteString raw
        ? new Address(Bytes.wrap(raw.toByteArray()))
        : Address.parse((String) signer);
  }

  @SuppressWarnings("unchecked") // The message was found by this type's URL.
  Any run(Message message, MessageContext context) {
    return Any.pack(handler.apply((M) message, context), "/");
  }
}
