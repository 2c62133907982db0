package org.vatchain.modules.bank;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.proto.bank.BankGenesis;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.bank.MsgSendResponse;

/** Coins, and the fees of transactions. */
public record BankModule(Bank bank, Accounts accounts, FeeSponsors sponsors) implements AppModule {
  static final String NAME = "bank";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Bank.STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(GenesisAccount.KEY, NAME);
  }

  @Override
  public void register(Registry registry) {
    registry.message(
        MessageType.of(
            MsgSend.getDefaultInstance(), "cosmos-sdk/MsgSend", "from_address", this::send));
    new MultiSend(bank).addTo(registry);
    registry.account(Bank.FEE_COLLECTOR_NAME);
    registry.ante(AnteStep.Stage.FEE, new FeePayment(bank, accounts, sponsors));
    BankQueries.addTo(registry.queries());
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    genesis.load(
        context,
        NAME,
        BankGenesis.getDefaultInstance(),
        given -> new BankState(bank).load(context.state(), given));
    for (GenesisAccount account : GenesisAccount.readAll(genesis.appState())) {
      bank.endow(context.state(), account.address(), account.coins());
    }
    accounts.open(context.state(), Bank.FEE_COLLECTOR);
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    appState.set(NAME, context.json().write(new BankState(bank).save(context.state())));
  }

  private MsgSendResponse send(MsgSend message, MessageContext context) {
    Address to =
        ErrorCode.INVALID_ADDRESS.unlessValid(
            "invalid to address", () -> Address.parse(message.getToAddress()));
    Coins coins =
        ErrorCode.INVALID_COINS.unlessValid(
            "amount", () -> Coins.fromProto(message.getAmountList()));
    bank.pay(context, context.signer(), to, coins);
    return MsgSendResponse.getDefaultInstance();
  }
}
