package org.vatchain.app.swingset;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockInfo;
import org.vatchain.cosmos.module.BlockResult;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.ProposerMessage;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.v1.MsgSetPace;

/**
 * Vats. Its messages only post actions, which the kernel takes as one step when the block ends. It
 * therefore comes after every module that could dispatch one of them.
 */
public record SwingsetModule(Bank bank, Authority authority, Bridge bridge, KernelPort kernel)
    implements AppModule {
  public static final String NAME = "swingset";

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
    new AuthorityMessages(authority).addTo(registry);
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
    Billing.postRent(context, genesis.params());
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
    Billing.postRent(context, SwingsetParams.CURRENT.get(context.state()));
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
}
