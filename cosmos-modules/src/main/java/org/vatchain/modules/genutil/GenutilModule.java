package org.vatchain.modules.genutil;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.cosmos.tx.TxRun;
import org.vatchain.modules.distribution.RewardsCheck;
import org.vatchain.modules.staking.Staking;
import org.vatchain.modules.staking.StakingCheck;
import org.vatchain.proto.abci.ExecTxResult;

/**
 * Runs the genesis's transactions, and has the stake choose the first validators. It comes last, as
 * a transaction needs every other module.
 */
public record GenutilModule(Staking staking) implements AppModule {
  public static final String NAME = "genutil";
  public static final String TXS_KEY = "gen_txs";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(NAME);
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    Optional<List<ExecTxResult>> unused =
        genesis
            .appState()
            .optional(
                NAME,
                own -> new Fields(own, List.of(TXS_KEY)).list(TXS_KEY, tx -> run(context, tx)));
    requireNone(StakingCheck.faults(context.state()));
    requireNone(RewardsCheck.faults(context.state()));
    staking.endGenesis(context);
  }

  private static void requireNone(List<String> faults) {
    if (!faults.isEmpty()) {
      throw new BadInput(faults.get(0));
    }
  }

  private ExecTxResult run(Context context, JsonNode json) {
    staking.open(context.state());
    TxDraft signed = new TxDraft(context.rules(), Gentx.read(context.json(), json).tx());
    ExecTxResult result =
        TxRun.run(context.rules().decode(signed.encoded()), TxEnvironment.IN_A_BLOCK, context);
    if (result.getCode() != 0) {
      throw new BadInput(result.getLog());
    }
    return result;
  }
}
