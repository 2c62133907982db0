package org.vatchain.app.tx;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.List;
import java.util.function.BiFunction;
import org.vatchain.app.bank.Bank;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.gov.Governance;
import org.vatchain.app.gov.Validators;
import org.vatchain.app.proto.bank.MsgSend;
import org.vatchain.app.proto.swingset.MsgInstallBundle;
import org.vatchain.app.proto.swingset.MsgSendChunk;
import org.vatchain.app.proto.v1.MsgCall;
import org.vatchain.app.proto.v1.MsgDeploy;
import org.vatchain.app.proto.v1.MsgSetAuthority;
import org.vatchain.app.proto.v1.MsgSetValidator;
import org.vatchain.app.proto.v1.MsgTerminate;
import org.vatchain.app.proto.v1.MsgUpdateParams;
import org.vatchain.app.proto.v1.MsgUpgrade;
import org.vatchain.app.sdk.MessageContext;
import org.vatchain.app.swingset.BundleMessages;
import org.vatchain.app.swingset.VatMessages;
import org.vatchain.cdp.Bytes;

/**
 * A kind of message that a transaction may hold.
 *
 * @param aminoName its {@code type} in an amino JSON sign document
 * @param queuesAction whether it may give the kernel work, and so pays the action fee
 * @param <M> the message
 */
public record MessageType<M extends Message>(
    M prototype,
    String aminoName,
    String module,
    boolean queuesAction,
    BiFunction<M, MessageContext, Message> handler) {

  /** Every kind, by its type URL. */
  public static final ImmutableMap<String, MessageType<?>> BY_URL =
      Maps.uniqueIndex(
          List.<MessageType<?>>of(
              new MessageType<>(
                  MsgSend.getDefaultInstance(), "cosmos-sdk/MsgSend", "bank", false, Bank::send),
              action(MsgCall.getDefaultInstance(), "vatchain/Call", VatMessages::call),
              action(MsgDeploy.getDefaultInstance(), "vatchain/Deploy", VatMessages::deploy),
              action(MsgUpgrade.getDefaultInstance(), "vatchain/Upgrade", VatMessages::upgrade),
              action(
                  MsgTerminate.getDefaultInstance(), "vatchain/Terminate", VatMessages::terminate),
              action(
                  MsgInstallBundle.getDefaultInstance(),
                  "swingset/InstallBundle",
                  BundleMessages::install),
              action(
                  MsgSendChunk.getDefaultInstance(),
                  "swingset/SendChunk",
                  BundleMessages::sendChunk),
              gov(MsgSetValidator.getDefaultInstance(), "vatchain/SetValidator", Validators::set),
              gov(
                  MsgUpdateParams.getDefaultInstance(),
                  "vatchain/UpdateParams",
                  Governance::updateParams),
              gov(
                  MsgSetAuthority.getDefaultInstance(),
                  "vatchain/SetAuthority",
                  Governance::setAuthority)),
          MessageType::url);

  /** Agoric's messages name their signer here, in raw bytes. Others do in their first field. */
  static final String RAW_SIGNER_FIELD = "submitter";

  public String url() {
    return "/" + prototype.getDescriptorForType().getFullName();
  }

  Address signerOf(Message message) {
    Descriptor descriptor = prototype.getDescriptorForType();
    FieldDescriptor raw = descriptor.findFieldByName(RAW_SIGNER_FIELD);
    return raw == null
        ? Address.parse((String) message.getField(descriptor.findFieldByNumber(1)))
        : new Address(Bytes.wrap(((ByteString) message.getField(raw)).toByteArray()));
  }

  @SuppressWarnings("unchecked") // The message was parsed by this type's prototype.
  Message run(Message message, MessageContext context) {
    return handler.apply((M) message, context);
  }

  private static <M extends Message> MessageType<M> action(
      M prototype, String aminoName, BiFunction<M, MessageContext, Message> handler) {
    return new MessageType<>(prototype, aminoName, "swingset", true, handler);
  }

  private static <M extends Message> MessageType<M> gov(
      M prototype, String aminoName, BiFunction<M, MessageContext, Message> handler) {
    return new MessageType<>(prototype, aminoName, "gov", false, handler);
  }
}
