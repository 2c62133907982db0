package org.vatchain.modules.feegrant;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import java.util.Optional;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.modules.authz.GrantTable;
import org.vatchain.modules.bank.FeeSponsors;
import org.vatchain.proto.feegrant.Grant;

/** The {@code feegrant} store. Two accounts have at most one allowance. */
public final class FeeAllowances implements FeeSponsors {
  static final StoreKey STORE = new StoreKey("feegrant", 17);

  static final GrantTable<Grant> TABLE =
      new GrantTable<>(
          STORE, Grant.getDefaultInstance(), grant -> FeeTerms.of(grant.getAllowance()).expiry());

  /** Low, since wallets simulate without the granter, and their margin must cover it. */
  private static final long GAS_PER_USE = 2000;

  private static final long GAS_PER_BYTE = 10;

  @Override
  public void spend(Context context, Address granter, Transaction.Decoded tx, Coins fee) {
    GrantTable.Key key = keyOf(granter, tx.payer());
    Grant grant = TABLE.find(context.state(), key).orElseThrow(() -> notFound(key));
    context.gas().charge(GAS_PER_USE + GAS_PER_BYTE * grant.getSerializedSize(), "fee allowance");
    if (TABLE.hasExpired(grant, context.now())) {
      throw FeeTerms.EXPIRED.because("the allowance of " + granter);
    }
    Optional<? extends Message> rest =
        FeeTerms.of(grant.getAllowance()).spend(fee, tx, context.now());
    if (rest.isEmpty()) {
      revoke(context, key);
    }
    announce(context, "use_feegrant", key);
    if (rest.isPresent()) {
      Any packed = Any.pack(rest.get(), "/");
      TABLE.update(context.state(), key, grant.toBuilder().setAllowance(packed).build());
      announce(context, "update_feegrant", key);
    }
  }

  static GrantTable.Key keyOf(Address granter, Address grantee) {
    return new GrantTable.Key(granter, grantee, "");
  }

  static void grant(Context context, GrantTable.Key key, Any allowance) {
    if (TABLE.find(context.state(), key).isPresent()) {
      throw ErrorCode.INVALID_REQUEST.because("fee allowance already exists");
    }
    FeeTerms.of(allowance).check();
    Grant grant =
        Grant.newBuilder()
            .setGranter(key.granter().toString())
            .setGrantee(key.grantee().toString())
            .setAllowance(allowance)
            .build();
    if (TABLE.hasExpired(grant, context.now())) {
      throw ErrorCode.INVALID_REQUEST.because("expiration is before current block time");
    }
    TABLE.add(context.state(), key, grant);
    announce(context, "set_feegrant", key);
  }

  static void revoke(Context context, GrantTable.Key key) {
    if (!TABLE.remove(context.state(), key)) {
      throw notFound(key);
    }
    announce(context, "revoke_feegrant", key);
  }

  private static SdkError notFound(GrantTable.Key key) {
    return ErrorCode.NOT_FOUND.because(
        key.granter()
            + " does not allow to pay fees for "
            + key.grantee()
            + ": fee-grant not found");
  }

  private static void announce(Context context, String event, GrantTable.Key key) {
    context.events().emit(event, "granter", key.granter(), "grantee", key.grantee());
  }
}
