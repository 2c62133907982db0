package org.vatchain.app.vbank;

import java.util.List;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockResult;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.Permission;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.kernel.api.Action;
import org.vatchain.modules.bank.Bank;

/**
 * Moves coins between accounts and Agoric's vats. What is inside the vats lies in one account, so
 * the supply counts it.
 */
public record VbankModule(Bank bank, Bridge bridge) implements AppModule {
  static final StoreKey STORE = new StoreKey("vbank", 11);

  static final String NAME = "vbank";
  static final String RESERVE_NAME = "vbank/reserve";
  static final String PROVISION_NAME = "vbank/provision";

  public static final Address INSIDE = Address.ofModule(NAME);

  /** Gets the fees for making wallets. */
  public static final Address RESERVE = Address.ofModule(RESERVE_NAME);

  /** Pays each new wallet its first coins. */
  public static final Address PROVISION = Address.ofModule(PROVISION_NAME);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(STORE);
  }

  @Override
  public void register(Registry registry) {
    registry.account(NAME, Permission.MINTER);
    registry.payableAccount(RESERVE_NAME);
    registry.payableAccount(PROVISION_NAME);
    bridge.register(BankPort.NAME, context -> new BankPort(context, bank));
  }

  @Override
  public void endBlock(Context context, BlockResult result) {
    if (Bridge.isOpen(context.state())) {
      new BalanceUpdates(context, bank)
          .ofProvisionPool()
          .map(
              update -> new Action.Bridged("", "", Action.Precedence.URGENT, BankPort.NAME, update))
          .ifPresent(context::post);
    }
  }
}
