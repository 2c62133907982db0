package org.vatchain.modules.bank;

import static org.vatchain.cdp.BadInput.require;

import com.google.common.collect.Comparators;
import java.util.Comparator;
import java.util.List;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.proto.bank.Balance;
import org.vatchain.proto.bank.BankGenesis;
import org.vatchain.proto.bank.BankParams;
import org.vatchain.proto.bank.DenomUnit;
import org.vatchain.proto.bank.Metadata;
import org.vatchain.proto.bank.SendEnabled;

/** The bank's part of a genesis in the Cosmos SDK's form, which an export has. */
record BankState(Bank bank) {
  static final BankParams PARAMS = BankParams.newBuilder().setDefaultSendEnabled(true).build();

  void load(State state, BankGenesis genesis) {
    require(
        (!genesis.hasParams() || genesis.getParams().equals(PARAMS))
            && genesis.getSendEnabledList().stream().allMatch(SendEnabled::getEnabled),
        "sending cannot be disabled");
    Fields.requireDistinct(
        "the balance of", genesis.getBalancesList(), each -> Address.parse(each.getAddress()));
    for (Balance each : genesis.getBalancesList()) {
      bank.endow(state, Address.parse(each.getAddress()), Coins.fromProto(each.getCoinsList()));
    }
    Coins supply = Bank.total(state, Bank.SUPPLY);
    require(
        genesis.getSupplyCount() == 0 || Coins.fromProto(genesis.getSupplyList()).equals(supply),
        "the supply is not the sum of the balances, " + supply);
    Fields.requireDistinct("the metadata of", genesis.getDenomMetadataList(), Metadata::getBase);
    for (Metadata each : genesis.getDenomMetadataList()) {
      bank.setMetadata(
          state, Fields.within("the metadata of " + Text.quote(each.getBase()), () -> check(each)));
    }
  }

  BankGenesis save(StateView state) {
    return BankGenesis.newBuilder()
        .setParams(PARAMS)
        .addAllBalances(
            Bank.BALANCES.allIds(state).stream()
                .map(Address::atStartOf)
                .distinct()
                .map(
                    holder ->
                        Balance.newBuilder()
                            .setAddress(holder.toString())
                            .addAllCoins(bank.balances(state, holder).toProto())
                            .build())
                .toList())
        .addAllSupply(Bank.total(state, Bank.SUPPLY).toProto())
        .addAllDenomMetadata(Bank.METADATA.all(state))
        .build();
  }

  private static Metadata check(Metadata metadata) {
    List<DenomUnit> units = metadata.getDenomUnitsList();
    List<String> names = units.stream().map(unit -> Coins.checkDenom(unit.getDenom())).toList();
    require(
        !metadata.getName().isBlank() && !metadata.getSymbol().isBlank(),
        "it needs a name and a symbol");
    require(names.contains(metadata.getDisplay()), "display is not among denom_units");
    require(
        names.get(0).equals(metadata.getBase()) && units.get(0).getExponent() == 0,
        "the first of denom_units must be the base, with the exponent 0");
    require(
        Comparators.isInStrictOrder(units, Comparator.comparing(DenomUnit::getExponent)),
        "the exponents of denom_units must rise");
    Fields.requireDistinct("the unit", names, name -> name);
    for (DenomUnit unit : units) {
      require(unit.getAliasesList().stream().noneMatch(String::isBlank), "an alias is blank");
      Fields.requireDistinct("the alias", unit.getAliasesList(), alias -> alias);
    }
    return metadata;
  }
}
