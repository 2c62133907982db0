package org.vatchain.modules.authority;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.function.Function;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockResult;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.proto.v1.MsgSetAuthority;
import org.vatchain.proto.v1.MsgSetAuthorityResponse;
import org.vatchain.proto.v1.MsgSetPayee;
import org.vatchain.proto.v1.MsgSetValidator;
import org.vatchain.proto.v1.QueryValidatorsRequest;
import org.vatchain.proto.v1.QueryValidatorsResponse;

/**
 * Lets the authority choose the validators, and its successor.
 *
 * @param genesisNames by key, for queries only: the name of a validator that no message has named
 */
public record AuthorityModule(
    Authority authority, Accounts accounts, Function<Bytes, String> genesisNames)
    implements AppModule {
  /** The module that the events of its messages name. */
  public static final String NAME = "gov";

  @Override
  public String name() {
    return "authority";
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(Authority.GENESIS_KEY, Payees.GENESIS_KEY);
  }

  @Override
  public void register(Registry registry) {
    registry.message(
        NAME,
        MessageType.of(
            MsgSetValidator.getDefaultInstance(),
            "vatchain/SetValidator",
            "authority",
            (message, context) -> {
              authority.require(context, "change the validators");
              return Validators.set(message, context);
            }));
    registry.message(
        NAME,
        MessageType.of(
            MsgSetAuthority.getDefaultInstance(),
            "vatchain/SetAuthority",
            "authority",
            this::handOver));
    registry.message(
        MessageType.of(
            MsgSetPayee.getDefaultInstance(),
            "vatchain/SetPayee",
            "sender",
            (message, context) -> Payees.set(message, context, authority)));
    registry
        .queries()
        .add(
            QueryRouter.method(
                "vatchain.v1.Query/Validators",
                QueryValidatorsRequest.getDefaultInstance(),
                QueryValidatorsResponse.getDefaultInstance()),
            "/vatchain/v1/validators",
            (request, context) -> validators(context.state()));
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    Address first = genesis.appState().required(Authority.GENESIS_KEY, Fields::address);
    Authority.ADDRESS.set(context.state(), first);
    accounts.open(context.state(), first);
    Validators.initialize(context.state(), genesis.validators());
    Payees.load(context, genesis.appState());
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    Payees.export(context.state(), appState);
    appState.put(Authority.GENESIS_KEY, authority.address(context.state()).toString());
  }

  @Override
  public void endBlock(Context context, BlockResult result) {
    Validators.announceChanges(context, result);
  }

  private MsgSetAuthorityResponse handOver(MsgSetAuthority message, MessageContext context) {
    authority.require(context, "hand over the authority");
    Address next =
        ErrorCode.INVALID_ADDRESS.unlessValid(
            "new authority", () -> Address.parse(message.getNewAuthority()));
    // An address that has never signed may be a mistake, and nobody could undo it.
    if (accounts.keyOf(context.state(), next).isEmpty()) {
      throw ErrorCode.UNKNOWN_ADDRESS.because(
          next + " must sign a transaction before it can govern");
    }
    Authority.ADDRESS.set(context.state(), next);
    return MsgSetAuthorityResponse.getDefaultInstance();
  }

  private QueryValidatorsResponse validators(StateView state) {
    QueryValidatorsResponse.Builder response = QueryValidatorsResponse.newBuilder();
    Validators.all(state)
        .forEach(
            (key, validator) -> {
              QueryValidatorsResponse.Validator.Builder shown =
                  response
                      .addValidatorsBuilder()
                      .setPubKey(ByteString.copyFrom(key.array()))
                      .setPower(validator.power())
                      .setName(validator.nameOr(genesisNames.apply(key)));
              Payees.find(state, key)
                  .ifPresent(
                      payee ->
                          shown.setPayee(payee.address().toString()).setPayeesNamed(payee.named()));
            });
    return response.build();
  }
}
