package org.vatchain.cosmos.module;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.util.List;
import java.util.OptionalLong;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.cosmos.tx.TxEnvironment;
import org.vatchain.cosmos.tx.TxRun;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseFinalizeBlock;

/**
 * The phases of a genesis or a block, up to Commit. ABCI 2.0 delivers a block's as a single
 * FinalizeBlock. Nothing here touches the disk: the changes gather in the state that is given.
 */
public record BlockRun(ModuleSet modules, State state) {

  /** Gives its events, which ABCI has no place for before the first block. */
  public List<Event> genesis(RequestInitChain request) {
    List<String> keyTypes = request.getConsensusParams().getValidator().getPubKeyTypesList();
    if (!keyTypes.isEmpty() && !keyTypes.contains("ed25519")) {
      throw new BadInput("consensus_params.validator.pub_key_types must allow ed25519");
    }
    JsonNode appState = Json.parse("app_state", request.getAppStateBytes().toStringUtf8());
    Fields fields = Fields.within("app_state", () -> modules.genesisFields(appState));
    Naming naming = Naming.read(fields);
    naming.store(state);
    naming.adopt();
    Context context = begin(Math.max(1, request.getInitialHeight()) - 1, request.getTime());
    adoptRules(request.getChainId());
    ChainState.follow(state, request.getConsensusParams());
    GenesisInput genesis = new GenesisInput(fields, request.getValidatorsList());
    modules.modules().forEach(module -> module.initGenesis(context, genesis));
    end(context);
    return context.events().toList();
  }

  /** Gives the whole response but the app hash. */
  public ResponseFinalizeBlock.Builder block(RequestFinalizeBlock request, List<Transaction> txs) {
    ResponseFinalizeBlock.Builder response = ResponseFinalizeBlock.newBuilder();
    BlockResult result = new BlockResult(response);
    BlockInfo info =
        new BlockInfo(
            request.getDecidedLastCommit(),
            request.getMisbehaviorList(),
            request.getProposerAddress());
    Context context = begin(request.getHeight(), request.getTime());
    migrateIfBehind(context, result);
    modules.modules().forEach(module -> module.beginBlock(context, info));
    modules.warmUp(txs, state);
    txs.forEach(tx -> response.addTxResults(TxRun.run(tx, TxEnvironment.IN_A_BLOCK, context)));
    modules.modules().forEach(module -> module.endBlock(context, result));
    ChainState.follow(state, response.getConsensusParamUpdates());
    end(context);
    return response.addAllEvents(context.events().toList());
  }

  /** The {@code app_state} that the modules make of the state. */
  public ObjectNode export() {
    Context context =
        Context.ofBlock(
            modules.txRules(), state, ChainState.LAST_BLOCK.get(state), OptionalLong.empty());
    ObjectNode appState = Json.object();
    Naming.of(state).requireAdopted();
    Naming.of(state).writeTo(appState);
    modules.modules().forEach(module -> module.export(context, appState));
    return appState;
  }

  private Context begin(long height, Timestamp time) {
    Naming.of(state).requireAdopted();
    BlockTime block = new BlockTime(height, Timestamps.toMillis(time));
    ChainState.LAST_BLOCK.set(state, block);
    return Context.ofBlock(modules.txRules(), state, block, ChainState.maxGas(state));
  }

  /** The caller has made sure that every node does so in this same block. */
  private void migrateIfBehind(Context context, BlockResult result) {
    ChainState.Identity identity = ChainState.IDENTITY.get(state);
    if (identity.appVersion() < modules.appVersion()) {
      adoptRules(identity.chainId());
      modules.modules().forEach(module -> module.migrate(context, identity.appVersion()));
      result.consensusParams().getVersionBuilder().setApp(modules.appVersion());
    }
  }

  private void adoptRules(String chainId) {
    modules
        .stores()
        .keys()
        .forEach(store -> ChainState.formatOf(store).set(state, ChainState.STORE_FORMAT));
    ChainState.IDENTITY.set(state, new ChainState.Identity(chainId, modules.appVersion()));
  }

  private void end(Context context) {
    Naming.of(state).requireAdopted();
    List<Object> left = context.collect(Object.class);
    checkState(left.isEmpty(), "no module collected %s; its place in the list is too early", left);
  }
}
