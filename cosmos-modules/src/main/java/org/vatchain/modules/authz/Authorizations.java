package org.vatchain.modules.authz;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.Any;
import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.proto.authz.Grant;
import org.vatchain.proto.authz.GrantAuthorization;

/** The {@code authz} store. A grant's subject is the type URL of the messages that it is for. */
public final class Authorizations {
  static final StoreKey STORE = new StoreKey("authz", 16);

  static final GrantTable<GrantAuthorization> TABLE =
      new GrantTable<>(
          STORE,
          GrantAuthorization.getDefaultInstance(),
          grant -> grant.hasExpiration() ? Optional.of(grant.getExpiration()) : Optional.empty());

  private final ImmutableList<Authorizer<?>> kinds;

  Authorizations(List<Authorizer<?>> ofOtherModules) {
    kinds =
        ImmutableList.<Authorizer<?>>builder()
            .add(new GenericAuthorizer(), new SendAuthorizer(), new StakeAuthorizer())
            .addAll(ofOtherModules)
            .build();
  }

  /** Whether a message's signer has signed its transaction, or let one of those who have. */
  public static boolean hasConsent(
      StateView state, Transaction.Decoded tx, Transaction.Signed message) {
    return tx.hasSignatureFor(message)
        || tx.signers().stream()
            .map(grantee -> new GrantTable.Key(message.signer(), grantee, message.type().url()))
            .anyMatch(key -> TABLE.find(state, key).isPresent());
  }

  void addTypesTo(Registry registry) {
    kinds.forEach(kind -> registry.heldType(kind.prototype()));
  }

  /** It replaces any grant between the two for the same type of message. */
  void grant(Context context, Address granter, Address grantee, Grant given) {
    Any packed = given.getAuthorization();
    String url = kindOf(packed).messageUrl(context.unpack(packed));
    if (!context.serves(url)) {
      throw ErrorCode.INVALID_TYPE.because(Text.escape(url) + " doesn't exist.");
    }
    GrantAuthorization.Builder grant =
        GrantAuthorization.newBuilder()
            .setGranter(granter.toString())
            .setGrantee(grantee.toString())
            .setAuthorization(packed);
    if (given.hasExpiration()) {
      if (Timestamps.compare(given.getExpiration(), context.now()) <= 0) {
        throw AuthzErrors.INVALID_EXPIRATION.because(
            "the block's time is " + Timestamps.toString(context.now()));
      }
      grant.setExpiration(given.getExpiration());
    }
    GrantTable.Key key = new GrantTable.Key(granter, grantee, url);
    TABLE.remove(context.state(), key);
    TABLE.add(context.state(), key, grant.build());
    announce(context, "EventGrant", key);
  }

  void revoke(Context context, GrantTable.Key key) {
    if (!TABLE.remove(context.state(), key)) {
      throw notFound(key);
    }
    announce(context, "EventRevoke", key);
  }

  /** Counts a message against its grant, or refuses it. */
  void spend(Context context, GrantTable.Key key, Message message) {
    GrantAuthorization grant = TABLE.find(context.state(), key).orElseThrow(() -> notFound(key));
    if (TABLE.hasExpired(grant, context.now())) {
      throw AuthzErrors.EXPIRED.because("");
    }
    Message before = context.unpack(grant.getAuthorization());
    Optional<Message> after = kindOf(grant.getAuthorization()).spend(before, message);
    if (after.isEmpty()) {
      revoke(context, key);
    } else if (!after.get().equals(before)) {
      Any rest = Any.pack(after.get(), "/");
      TABLE.update(context.state(), key, grant.toBuilder().setAuthorization(rest).build());
    }
  }

  static SdkError notFound(GrantTable.Key key) {
    return AuthzErrors.NOT_FOUND.because(
        key.granter() + " has not let " + key.grantee() + " send " + Text.quote(key.subject()));
  }

  @SuppressWarnings("unchecked") // It is given only what has its own type URL.
  private Authorizer<Message> kindOf(Any packed) {
    return (Authorizer<Message>)
        kinds.stream()
            .filter(kind -> MessageType.urlOf(kind.prototype()).equals(packed.getTypeUrl()))
            .findFirst()
            .orElseThrow(
                () ->
                    ErrorCode.INVALID_TYPE.because(
                        Text.quote(packed.getTypeUrl()) + " is not an authorization"));
  }

  /** The SDK's typed events have each value in JSON. */
  private static void announce(Context context, String event, GrantTable.Key key) {
    context
        .events()
        .emit(
            "cosmos.authz.v1beta1." + event,
            "grantee",
            Json.string(key.grantee().toString()),
            "granter",
            Json.string(key.granter().toString()),
            "msg_type_url",
            Json.string(key.subject()));
  }
}
