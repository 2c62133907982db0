package org.vatchain.modules.staking;

import java.math.BigInteger;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.modules.bank.Bank;

/** The two accounts that hold all staked coins. The SDK calls them pools. */
enum Vault {
  BONDED("bonded_tokens_pool"),
  NOT_BONDED("not_bonded_tokens_pool");

  final String accountName;

  Vault(String accountName) {
    this.accountName = accountName;
  }

  Address address() {
    return Address.ofModule(accountName);
  }

  BigInteger balance(StateView state) {
    return Bank.balancesOf(address())
        .find(state, Bytes.of(StakingParams.denom(state)))
        .orElse(BigInteger.ZERO);
  }
}
