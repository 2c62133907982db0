package org.vatchain.modules.transfer;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.List;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.Permission;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.ibc.IbcError;
import org.vatchain.modules.ibc.IbcHeight;
import org.vatchain.modules.ibc.PacketTimeout;
import org.vatchain.modules.ibc.StoreDump;
import org.vatchain.proto.ibc.channel.Packet;
import org.vatchain.proto.ibc.transfer.MsgTransfer;
import org.vatchain.proto.ibc.transfer.MsgTransferResponse;
import org.vatchain.proto.ibc.transfer.MsgUpdateParams;
import org.vatchain.proto.ibc.transfer.MsgUpdateParamsResponse;
import org.vatchain.proto.ibc.transfer.TransferParams;

/** The messages, the store and the account of transfers. {@link TransferPort} has their packets. */
public record TransferModule(Bank bank, Authority authority) implements AppModule {
  /** The amount that stands for the sender's whole balance. */
  private static final BigInteger EVERYTHING =
      BigInteger.ONE.shiftLeft(Coins.AMOUNT_BITS_MAX).subtract(BigInteger.ONE);

  private static final StoreDump DUMP =
      new StoreDump(
          Transfers.STORE,
          List.of(
              Transfers.SWITCHES.table(), Custody.TRACES, Custody.ESCROW, Custody.TOTAL_ESCROW));

  @Override
  public String name() {
    return Transfers.NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Transfers.STORE);
  }

  @Override
  public void register(Registry registry) {
    TransferErrors.addTo(registry);
    registry.account(Transfers.NAME, Permission.MINTER, Permission.BURNER);
    registry.message(
        MessageType.of(
            MsgTransfer.getDefaultInstance(), "cosmos-sdk/MsgTransfer", "sender", this::transfer));
    registry.message(
        MessageType.of(
            MsgUpdateParams.getDefaultInstance(),
            "cosmos-sdk/transfer/MsgUpdateParams",
            "signer",
            this::updateParams));
    TransferQueries.addTo(registry.queries());
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(name());
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    DUMP.load(context.state(), genesis.appState());
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    DUMP.export(context.state(), appState);
  }

  private MsgTransferResponse transfer(MsgTransfer message, MessageContext context) {
    IbcError.CHANNEL_NOT_FOUND.unless(
        message.getSourcePort().equals(Transfers.NAME), "transfers leave by the port transfer");
    Coins coin =
        ErrorCode.INVALID_COINS.unlessValid(
            "token", () -> Coins.fromProto(List.of(message.getToken())));
    String denom = message.getToken().getDenom();
    BigInteger amount =
        coin.amountOf(denom).equals(EVERYTHING)
            ? bank.balance(context.state(), context.signer(), denom)
            : coin.amountOf(denom);
    Packet packet =
        new Transfers(bank)
            .send(
                context,
                message.getSourceChannel(),
                new Transfers.Order(
                    context.signer(), denom, amount, message.getReceiver(), message.getMemo()),
                new PacketTimeout(
                    IbcHeight.of(message.getTimeoutHeight()), message.getTimeoutTimestamp()));
    return MsgTransferResponse.newBuilder().setSequence(packet.getSequence()).build();
  }

  private MsgUpdateParamsResponse updateParams(MsgUpdateParams message, MessageContext context) {
    authority.require(context, "switch transfers on or off");
    TransferParams params = message.getParams();
    Transfers.SWITCHES.set(
        context.state(),
        new Transfers.Switches(params.getSendEnabled(), params.getReceiveEnabled()));
    return MsgUpdateParamsResponse.getDefaultInstance();
  }
}
