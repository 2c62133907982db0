package org.vatchain.cosmos.tx;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.multisig.LegacyAminoPubKey;
import org.vatchain.proto.secp256k1.PubKey;
import org.vatchain.proto.tx.AuthInfo;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.SignerInfo;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxRaw;

/** Decodes one transaction as strictly as the Cosmos SDK, and makes its first stateless checks. */
final class TxDecoder {
  private static final int MESSAGES_MAX = 1000;

  /** In a body, an unknown field whose number has this bit may be ignored. */
  private static final int NON_CRITICAL_BIT = 1024;

  private static final Pattern INTEGER = Pattern.compile("|0|-?[1-9][0-9]{0,77}");

  private final TxRules rules;
  private final List<Message> nested = new ArrayList<>();
  private final CountingParser parser = new CountingParser();
  private int depth;
  private boolean hasUnknownFields;

  TxDecoder(TxRules rules) {
    this.rules = rules;
  }

  Transaction decode(ByteString bytes) {
    if (bytes.size() > Transaction.BYTES_MAX) {
      throw ErrorCode.TX_TOO_LARGE.because(
          bytes.size() + " bytes, over the limit of " + Transaction.BYTES_MAX);
    }
    try {
      TxRaw raw = parse(TxRaw.getDefaultInstance(), bytes);
      // The envelope is unsigned, so it has one encoding, and the hash cannot be changed.
      require(raw.toByteString().equals(bytes), "txRaw must follow ADR-027");
      checked(raw, false);
      TxBody body = checked(parse(TxBody.getDefaultInstance(), raw.getBodyBytes()), true);
      Optional<Transaction> proposed = proposed(body, bytes);
      if (proposed.isPresent()) {
        return proposed.get();
      }
      AuthInfo authInfo =
          checked(parse(AuthInfo.getDefaultInstance(), raw.getAuthInfoBytes()), false);
      require(
          body.getExtensionOptionsCount() + body.getNonCriticalExtensionOptionsCount() == 0,
          "unknown extension options");
      require(body.getMessagesCount() <= MESSAGES_MAX, "over " + MESSAGES_MAX + " messages");
      for (SignerInfo signer : authInfo.getSignerInfosList()) {
        if (signer.hasPublicKey()) {
          checkKey(signer.getPublicKey(), true);
        }
      }
      List<Message> parsed = messages(body);
      checkFee(authInfo);
      Optional<Address> namedPayer = namedPayer(authInfo.getFee());
      if (raw.getSignaturesCount() == 0) {
        throw ErrorCode.NO_SIGNATURES.because("");
      }
      List<Transaction.Signed> messages = parsed.stream().map(rules::signed).toList();
      Set<Address> signers =
          new LinkedHashSet<>(Lists.transform(messages, Transaction.Signed::signer));
      Address payer = namedPayer.orElse(messages.get(0).signer());
      signers.add(payer);
      Hash hash = Hash.of(bytes.toByteArray());
      return new Transaction.Decoded(
          rules,
          hash,
          bytes.size(),
          raw,
          body,
          authInfo,
          messages,
          nested.stream().map(rules::signed).toList(),
          List.copyOf(signers),
          payer,
          hasUnknownFields);
    } catch (IOException e) {
      throw ErrorCode.TX_DECODE.because("the bytes are not a protobuf transaction");
    }
  }

  private Optional<Transaction> proposed(TxBody body, ByteString whole) throws IOException {
    Any first = body.getMessagesCount() == 0 ? Any.getDefaultInstance() : body.getMessages(0);
    ProposerMessage<?> kind = rules.proposerMessages().get(first.getTypeUrl());
    if (kind == null) {
      return Optional.empty();
    }
    Message message = checked(parse(kind.prototype(), first.getValue()), false);
    require(ProposerMessage.encode(message).equals(whole), "a proposer's message must stand alone");
    return Optional.of(new Transaction.Proposed(kind, message));
  }

  private List<Message> messages(TxBody body) throws IOException {
    List<Message> parsed = new ArrayList<>();
    for (Any packed : body.getMessagesList()) {
      parsed.add(unpack(packed, rules.route(packed.getTypeUrl()).type().prototype()));
    }
    if (parsed.isEmpty()) {
      throw ErrorCode.INVALID_REQUEST.because("must contain at least one message");
    }
    require(parsed.size() + nested.size() <= MESSAGES_MAX, "over " + MESSAGES_MAX + " messages");
    return parsed;
  }

  private void checkKey(Any key, boolean mayBeShared) throws IOException {
    if (mayBeShared && key.getTypeUrl().equals(MultisigKey.URL)) {
      LegacyAminoPubKey shared = parse(LegacyAminoPubKey.getDefaultInstance(), key.getValue());
      for (Any member : checked(shared, false).getPublicKeysList()) {
        checkKey(member, false);
      }
    } else {
      PubKey single = PubKey.getDefaultInstance();
      String url = MessageType.urlOf(single);
      require(key.getTypeUrl().equals(url), "a key is not a " + url);
      checked(parse(single, key.getValue()), false);
    }
  }

  private void checkHeld(Any packed) throws IOException {
    Message held = unpack(packed, rules.prototype(packed.getTypeUrl()));
    if (rules.messages().containsKey(packed.getTypeUrl())) {
      nested.add(held);
      require(nested.size() < MESSAGES_MAX, "over " + MESSAGES_MAX + " messages");
    }
  }

  private Message unpack(Any packed, Message prototype) throws IOException {
    require(depth <= Context.DEPTH_MAX, "messages nest over " + Context.DEPTH_MAX + " deep");
    depth++;
    Message message = checked(parse(prototype, packed.getValue()), true);
    depth--;
    return message;
  }

  private static void checkFee(AuthInfo authInfo) {
    Fee fee = authInfo.getFee();
    if (!authInfo.hasFee()) {
      throw new SdkError(ErrorCode.UNDEFINED, "missing fee");
    } else if (fee.getGasLimit() < 0) {
      throw ErrorCode.INVALID_REQUEST.because(
          "invalid gas supplied; "
              + Long.toUnsignedString(fee.getGasLimit())
              + " > "
              + Long.MAX_VALUE);
    } else if (fee.getAmountList().stream()
        .anyMatch(coin -> coin.getAmount().isEmpty() || coin.getAmount().startsWith("-"))) {
      throw ErrorCode.INSUFFICIENT_FEE.because(
          "invalid fee provided: " + Coins.written(fee.getAmountList()));
    }
  }

  private static Optional<Address> namedPayer(Fee fee) {
    return Optional.of(fee.getPayer())
        .filter(payer -> !payer.isEmpty())
        .map(
            payer ->
                ErrorCode.INVALID_ADDRESS.unlessValid(
                    "Invalid fee payer address", () -> Address.parse(payer)));
  }

  private <M extends Message> M parse(M prototype, ByteString bytes) throws IOException {
    try {
      return parser.parse(prototype, bytes);
    } catch (BadInput e) {
      throw ErrorCode.TX_DECODE.because(String.valueOf(e.getMessage()));
    }
  }

  @CanIgnoreReturnValue
  private <M extends Message> M checked(M message, boolean inBody) throws IOException {
    Descriptor type = message.getDescriptorForType();
    for (int number : message.getUnknownFields().asMap().keySet()) {
      require(
          inBody && (number & NON_CRITICAL_BIT) != 0,
          "unknown field " + number + " in " + type.getFullName());
      hasUnknownFields = true;
    }
    if (message instanceof Coin coin) {
      String amount = coin.getAmount();
      require(
          INTEGER.matcher(amount).matches()
              && (amount.length() < 78
                  || new BigInteger(amount).bitLength() <= Coins.AMOUNT_BITS_MAX),
          "an amount is not a decimal integer of at most 256 bits");
    } else if (message instanceof Timestamp time) {
      require(Timestamps.isValid(time), "a time is out of range");
    } else if (message instanceof Duration span) {
      require(
          Durations.isValid(span) && Math.abs(span.getSeconds()) <= AminoJson.SECONDS_MAX,
          "a duration is out of range");
    } else if (depth > 0 && message instanceof Any packed) {
      checkHeld(packed);
    }
    for (FieldDescriptor field : type.getFields()) {
      if (SdkJson.isDecimal(field) && message.getField(field) instanceof String digits) {
        ErrorCode.TX_DECODE.unlessValid(field.getName(), () -> Dec.fromWire(digits));
      }
      if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
        continue;
      }
      if (field.isRepeated()) {
        for (Object item : (List<?>) message.getField(field)) {
          checked((Message) item, inBody);
        }
      } else if (message.hasField(field)) {
        checked((Message) message.getField(field), inBody);
      }
    }
    return message;
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw ErrorCode.TX_DECODE.because(otherwise);
    }
  }
}
