package org.vatchain.app.agoric;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import java.util.List;
import org.vatchain.app.bridge.Bridge;
import org.vatchain.app.swingset.SwingsetModule;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.AnteStep;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageType;
import org.vatchain.kernel.api.Action;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.swingset.MsgCoreEval;

/** Opens the bridge if the genesis asks for it, and takes the messages that go in through it. */
public record AgoricModule(Bank bank, Authority authority, Bridge bridge) implements AppModule {
  public static final String GENESIS_KEY = "agoric";
  public static final String CORE_EVALS_KEY = "core_evals";

  /** Agoric's stable coin, which its bootstrap needs. */
  public static final String IST = "uist";

  /** The host reads the first, and the stack writes neither until it is used. */
  private static final ImmutableList<String> CLAIMED_AT_ONCE =
      ImmutableList.of("wallet", "boardAux");

  @Override
  public String name() {
    return GENESIS_KEY;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Bridge.STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(GENESIS_KEY);
  }

  @Override
  public void register(Registry registry) {
    new Wallets(bank).addTo(registry);
    registry.message(
        SwingsetModule.NAME,
        MessageType.of(
                MsgCoreEval.getDefaultInstance(),
                "cosmos-sdk/x/swingset/MsgCoreEval",
                "authority",
                new CoreEvals(authority)::queue)
            .checkedBy(CoreEvals::check));
    registry.ante(AnteStep.Stage.ADMISSION, new WalletAdmission(bank));
    registry.mempoolRule(new WalletMempoolRule());
    AgoricQueries.addTo(registry.queries());
    bridge.register(StoragePort.NAME, StoragePort::new);
    bridge.register(NetworkPort.NAME, context -> new NetworkPort());
  }

  @Override
  public void initGenesis(Context context, GenesisInput input) {
    input
        .appState()
        .optional(GENESIS_KEY, own -> CoreEvals.ofGenesis(own, context.block()))
        .ifPresent(
            evals -> {
              if (!Address.prefix().equals("agoric")) {
                throw new BadInput("Agoric's stack needs the address prefix agoric");
              }
              Bridge.open(context, new Action.OpenBridge(argv(context.state()), evals));
              CLAIMED_AT_ONCE.forEach(name -> Bridge.claim(context.state(), name));
            });
  }

  /** The bootstrap vat mints this much IST, to stand for that in accounts when it goes in. */
  private String argv(StateView state) {
    ObjectNode argv = Json.object();
    argv.putObject("bootMsg")
        .putArray("supplyCoins")
        .addObject()
        .put("denom", IST)
        .put("amount", bank.supply(state, IST).toString());
    return argv.toString();
  }

  static void requireStack(StateView state) {
    if (!Bridge.isOpen(state)) {
      throw ErrorCode.INVALID_REQUEST.because(
          "this chain does not run Agoric's stack; only a genesis can add it");
    }
  }
}
