package org.vatchain.app.chain;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.app.auth.Accounts;
import org.vatchain.app.bank.Bank;
import org.vatchain.app.coins.GasPrices;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.gov.Governance;
import org.vatchain.app.gov.Validators;
import org.vatchain.app.proto.abci.Event;
import org.vatchain.app.proto.abci.ExecTxResult;
import org.vatchain.app.proto.abci.RequestInitChain;
import org.vatchain.app.sdk.BlockTime;
import org.vatchain.app.sdk.Events;
import org.vatchain.app.store.Item;
import org.vatchain.app.store.Overlay;
import org.vatchain.app.store.StoreName;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.swingset.Swingset;
import org.vatchain.app.text.Json;
import org.vatchain.app.tx.Mode;
import org.vatchain.app.tx.Signatures;
import org.vatchain.app.tx.Transaction;
import org.vatchain.app.tx.TxEnvironment;
import org.vatchain.app.tx.TxRun;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Cdp;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;

/**
 * The phases of one block, up to Commit. ABCI 2.0 delivers them as a single FinalizeBlock. Nothing
 * here touches the disk: the changes gather in an overlay.
 */
final class BlockRun {
  private final Overlay state;
  private final Cdp<Block, BlockOutput> kernel;
  private final BlockTime block;
  private final List<Action> actions = new ArrayList<>();
  private final Events events = new Events();

  BlockRun(Overlay state, Cdp<Block, BlockOutput> kernel, BlockTime block) {
    this.state = state;
    this.kernel = kernel;
    this.block = block;
  }

  /** Writes the genesis, and runs it as the kernel's first step. */
  BlockOutput genesis(RequestInitChain request, Screening screening) {
    List<String> keyTypes = request.getConsensusParams().getValidator().getPubKeyTypesList();
    if (!keyTypes.isEmpty() && !keyTypes.contains("ed25519")) {
      throw new BadInput("consensus_params.validator.pub_key_types must allow ed25519");
    }
    Genesis genesis =
        Genesis.fromJson(Json.parse("app_state", request.getAppStateBytes().toStringUtf8()));
    screening.requireCode(genesis.vats());
    for (StoreName store : StoreName.values()) {
      // Also because ICS-23 cannot prove a key absent from an empty store.
      Item.of(store, "format", Long.class).set(state, 1L);
    }
    Governance.IDENTITY.set(state, new Governance.Identity(request.getChainId(), Version.APP));
    Governance.LAST_BLOCK.set(state, block);
    Governance.AUTHORITY.set(state, genesis.authority());
    Governance.PARAMS.set(state, genesis.params());
    Validators.initialize(state, request.getValidatorsList());
    genesis.accounts().forEach(account -> Bank.mint(state, account.address(), account.coins()));
    Stream.of(Bank.FEE_COLLECTOR, genesis.authority())
        .forEach(address -> Accounts.open(state, address));

    actions.add(genesis.toAction());
    BlockOutput output = runKernelStep(1);
    Swingset.nameGenesisVats(state, genesis.vats(), output);
    return output;
  }

  void beginBlock() {
    Governance.LAST_BLOCK.set(state, block);
    actions.addAll(Swingset.beginBlock(state, block));
  }

  /** Runs a transaction, whose actions wait for {@link #endBlock}. */
  ExecTxResult deliverTx(Transaction tx, Signatures signatures) {
    return TxRun.run(
        tx,
        new TxEnvironment(Mode.DELIVER, block, GasPrices.FREE, signatures),
        state,
        actions::add);
  }

  /** Gives the kernel the block's actions, and mirrors what it reports. */
  BlockOutput endBlock() {
    return runKernelStep(Mirror.KERNEL.get(state).step() + 1);
  }

  List<Event> events() {
    return events.toList();
  }

  private BlockOutput runKernelStep(long step) {
    kernel.submitInput(step, new Block(block.height(), block.timeMillis(), List.copyOf(actions)));
    Cdp.Collected<BlockOutput> collected = kernel.collectOutput(step);
    Swingset.endBlock(state, events, block.height(), step, collected);
    return collected.output();
  }
}
