package org.vatchain.app.swingset;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockInfo;
import org.vatchain.cosmos.module.BlockResult;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.cosmos.tx.ProposerMessage;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.authority.AuthorityModule;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.v1.MsgSetPace;
import org.vatchain.proto.v1.MsgUninstallBundle;
import org.vatchain.proto.v1.MsgUninstallBundleResponse;
import org.vatchain.proto.v1.MsgUpdateParams;
import org.vatchain.proto.v1.MsgUpdateParamsResponse;

/**
 * Vats. Its messages only post actions, which the kernel takes as one step when the block ends. It
 * therefore comes after every module that could dispatch one of them.
 */
public record SwingsetModule(Bank bank, Authority authority, Bridge bridge, KernelPort kernel)
    implements AppModule {
  public static final String NAME = "swingset";

  private static final long ACTION_GAS_MAX = Transaction.GAS_MAX / 5;

  /** The answers that release 0.1.0 owed when it stopped. */
  record Owed(List<Action.Answer> answers) {}

  private static final Item<Owed> OWED = Item.of(Mirror.STORE, "answers", Owed.class);

  /** What was posted too late for the last block's step, if anything. It opens the next. */
  record Late(List<Action> actions) {}

  private static final Item<Late> LATE = Item.of(Mirror.STORE, "late", Late.class);

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Mirror.STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return SwingsetGenesis.KEYS;
  }

  @Override
  public void register(Registry registry) {
    new VatMessages(bank, authority).addTo(registry);
    new Billing(bank).addTo(registry);
    new BundleMessages(new Deployers(authority), bank).addTo(registry);
    registry.message(
        AuthorityModule.NAME,
        MessageType.of(
            MsgUpdateParams.getDefaultInstance(),
            "vatchain/UpdateParams",
            "authority",
            this::updateParams));
    registry.message(
        MessageType.of(
            MsgUninstallBundle.getDefaultInstance(),
            "vatchain/UninstallBundle",
            "authority",
            this::uninstall));
    registry.proposerMessage(new ProposerMessage<>(MsgSetPace.getDefaultInstance(), Pace::set));
    registry.account(Outcomes.ESCROW_NAME);
    registry.ante(AnteStep.Stage.ADMISSION, new Admission(authority, bank));
    registry.mempoolRule(new VatMempoolRule(authority, kernel));
    new SwingsetQueries(authority).addTo(registry.queries());
  }

  @Override
  public void initGenesis(Context context, GenesisInput input) {
    SwingsetGenesis genesis = SwingsetGenesis.read(input.appState());
    for (VatSpec vat : genesis.vats()) {
      if (vat.code() instanceof Code.Java java && !kernel.hasJavaVat(java.name())) {
        throw new BadInput(VatMempoolRule.lacks(java.name()));
      }
    }
    SwingsetParams.CURRENT.set(context.state(), genesis.params());
    context.post(genesis.toAction());
    postRent(context, genesis.params());
    VatName.giveToGenesisVats(context.state(), genesis.vats(), runKernel(context, 1));
  }

  /** Vats are no part of an export. A snapshot has them. */
  @Override
  public void export(Context context, ObjectNode appState) {
    appState.set("params", SwingsetParams.CURRENT.get(context.state()).toJson());
  }

  /** The vats that are there already were deployed before bills, and stay exempt. */
  @Override
  public void migrate(Context context, long fromVersion) {
    postRent(context, SwingsetParams.CURRENT.get(context.state()));
    OWED.find(context.state()).ifPresent(owed -> owed.answers().forEach(context::post));
    OWED.remove(context.state());
  }

  @Override
  public void beginBlock(Context context, BlockInfo info) {
    State state = context.state();
    BlockTime block = context.block();
    Outcomes.expire(state, block.height() - SwingsetParams.CURRENT.get(state).outcomeBlocks());
    Uploads.expire(state, block.timeMillis());
    Optional<Late> late = LATE.find(state);
    if (late.isPresent()) {
      late.get().actions().forEach(context::post);
      LATE.remove(state);
    }
  }

  @Override
  public void endBlock(Context context, BlockResult result) {
    runKernel(context, Mirror.KERNEL.get(context.state()).step() + 1);
  }

  @CanIgnoreReturnValue
  private BlockOutput runKernel(Context context, long step) {
    BlockOutput output = KernelStep.run(context, bank, bridge, kernel, step);
    List<Action> late = context.collect(Action.class);
    if (!late.isEmpty()) {
      LATE.set(context.state(), new Late(late));
    }
    return output;
  }

  private MsgUninstallBundleResponse uninstall(MsgUninstallBundle message, MessageContext context) {
    authority.require(context, "uninstall a bundle");
    String id = message.getBundleId();
    if (Mirror.BUNDLES.find(context.state(), Bytes.of(id)).isEmpty()) {
      throw ErrorCode.NOT_FOUND.because("no bundle has the id " + Text.quote(id));
    }
    Outcomes.queue(
        context, "", new Action.UninstallBundle(context.id(), id), new Outcomes.Duty.None());
    return MsgUninstallBundleResponse.getDefaultInstance();
  }

  private MsgUpdateParamsResponse updateParams(MsgUpdateParams message, MessageContext context) {
    authority.require(context, "change the parameters");
    SwingsetParams former = SwingsetParams.CURRENT.get(context.state());
    SwingsetParams params =
        ErrorCode.INVALID_REQUEST.unlessValid("params", () -> former.after(message));
    requireAffordable(params, context.state());
    SwingsetParams.CURRENT.set(context.state(), params);
    context.post(new Action.SetParams(Pace.kernelParams(context.state())));
    postRent(context, params);
    return MsgUpdateParamsResponse.getDefaultInstance();
  }

  private static void postRent(Context context, SwingsetParams params) {
    context.post(new Action.SetRent(params.rates().rentComputrons()));
  }

  /** Refuses a price of vat work that would block every call. */
  private static void requireAffordable(SwingsetParams params, StateView state) {
    if (params.actionGas() > ACTION_GAS_MAX) {
      throw ErrorCode.INVALID_REQUEST.because(
          "action_gas is at most " + ACTION_GAS_MAX + ", or a transaction could not hold a bundle");
    }
    for (String denom : Coins.parse(params.actionFee()).amounts().keySet()) {
      if (Bank.SUPPLY.find(state, Bytes.of(denom)).isEmpty()) {
        throw ErrorCode.INVALID_REQUEST.because(
            "nobody could pay an action_fee in " + denom + ", which has no supply");
      }
    }
  }
}
