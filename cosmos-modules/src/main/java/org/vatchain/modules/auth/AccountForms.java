package org.vatchain.modules.auth;

import com.google.common.collect.Lists;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.Collection;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.sdk.KeylessAccount;
import org.vatchain.cosmos.sdk.Permission;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.auth.ModuleAccount;

/**
 * Accounts as queries and a genesis have them.
 *
 * @param modules every module's accounts, once all have registered
 */
record AccountForms(Collection<KeylessAccount> modules) {
  static BaseAccount base(StateView state, Address address) {
    Account account =
        Accounts.BY_ADDRESS
            .find(state, address.bytes())
            .orElseThrow(() -> QueryRouter.notFound("account " + address));
    BaseAccount.Builder base =
        BaseAccount.newBuilder()
            .setAddress(address.toString())
            .setAccountNumber(account.number())
            .setSequence(account.sequence());
    Accounts.keyOf(state, address, account).ifPresent(key -> base.setPubKey(key.toAny()));
    return base.build();
  }

  static BaseAccount baseOf(Any packed) {
    try {
      return packed.is(ModuleAccount.class)
          ? packed.unpack(ModuleAccount.class).getBaseAccount()
          : packed.unpack(BaseAccount.class);
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput("an account is a BaseAccount or a ModuleAccount", e);
    }
  }

  Any packed(StateView state, Address address) {
    return modules.stream()
        .filter(own -> own.address().equals(address))
        .findFirst()
        .map(own -> packed(state, own))
        .orElseGet(() -> Any.pack(base(state, address), "/"));
  }

  /** Until it first gets coins, it shows the number that it would get, as in the SDK. */
  static Any packed(StateView state, KeylessAccount own) {
    Overlay unsaved = new Overlay(state);
    new Accounts().open(unsaved, own.address());
    return Any.pack(
        ModuleAccount.newBuilder()
            .setBaseAccount(base(unsaved, own.address()))
            .setName(own.name())
            .addAllPermissions(Lists.transform(own.permissions(), Permission::toString))
            .build(),
        "/");
  }
}
