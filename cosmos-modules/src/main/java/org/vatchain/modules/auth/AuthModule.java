package org.vatchain.modules.auth;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.auth.AuthGenesis;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.auth.ModuleAccount;
import org.vatchain.proto.auth.Params;

/** Accounts, and the checks that a transaction is well formed and signed. */
public record AuthModule(Accounts accounts, Signatures signatures) implements AppModule {
  private static final String NAME = "auth";

  /** They never change. No account has an ed25519 key, but the SDK's genesis has its cost. */
  static final Params PARAMS =
      Params.newBuilder()
          .setMaxMemoCharacters(FormCheck.MEMO_BYTES_MAX)
          .setTxSigLimit(SignatureCheck.SIGNATURES_MAX)
          .setTxSizeCostPerByte(FormCheck.GAS_PER_TX_BYTE)
          .setSigVerifyCostEd25519(590)
          .setSigVerifyCostSecp256K1(SignatureCheck.GAS_PER_SIGNATURE)
          .build();

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Accounts.STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(NAME);
  }

  @Override
  public void register(Registry registry) {
    registry.ante(AnteStep.Stage.FORM, new FormCheck());
    registry.ante(AnteStep.Stage.SIGNATURES, new SignatureCheck(accounts, signatures));
    registry.warmUp(signatures::checkAhead);
    registry.packedType(BaseAccount.getDescriptor());
    registry.packedType(ModuleAccount.getDescriptor());
    registry.heldType(org.vatchain.proto.secp256k1.PubKey.getDefaultInstance());
    registry.heldType(org.vatchain.proto.ed25519.PubKey.getDefaultInstance());
    AuthQueries.addTo(registry.queries(), new AccountForms(registry.accounts()));
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    genesis.load(
        context,
        NAME,
        AuthGenesis.getDefaultInstance(),
        given -> {
          if (given.hasParams() && !given.getParams().equals(PARAMS)) {
            throw new BadInput("params can only be " + context.json().write(PARAMS));
          }
          Accounts.load(
              context.state(), given.getAccountsList().stream().map(AccountForms::baseOf).toList());
        });
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    AuthGenesis.Builder genesis = AuthGenesis.newBuilder().setParams(PARAMS);
    for (Bytes id : Accounts.BY_ADDRESS.allIds(context.state())) {
      Address address = new Address(id);
      genesis.addAccounts(
          new AccountForms(context.moduleAccount(address).stream().toList())
              .packed(context.state(), address));
    }
    appState.set(NAME, context.json().write(genesis.build()));
  }
}
