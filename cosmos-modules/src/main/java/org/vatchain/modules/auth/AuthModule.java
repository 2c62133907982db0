package org.vatchain.modules.auth;

import java.util.List;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.auth.ModuleAccount;

/** Accounts, and the checks that a transaction is well formed and signed. */
public record AuthModule(Accounts accounts, Signatures signatures) implements AppModule {
  @Override
  public String name() {
    return "auth";
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Accounts.STORE);
  }

  @Override
  public void register(Registry registry) {
    registry.ante(AnteStep.Stage.FORM, new FormCheck());
    registry.ante(AnteStep.Stage.SIGNATURES, new SignatureCheck(accounts, signatures));
    registry.warmUp(signatures::checkAhead);
    registry.packedType(BaseAccount.getDescriptor());
    registry.packedType(ModuleAccount.getDescriptor());
    AuthQueries.addTo(registry.queries(), new AccountForms(registry.accounts()));
  }
}
