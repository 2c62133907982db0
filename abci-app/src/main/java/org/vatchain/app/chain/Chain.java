package org.vatchain.app.chain;

import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.release.Keepers;
import org.vatchain.app.release.Release;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.swingset.Pace;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Damage;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.disk.DirectoryLock;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.cosmos.module.BlockRun;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.cosmos.store.MerkleStore;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.ReadCache;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.kernel.Kernel;
import org.vatchain.kernel.KernelOptions;
import org.vatchain.kernel.Trials;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.modules.authority.Validators;
import org.vatchain.modules.upgrade.UpgradeModule;
import org.vatchain.modules.upgrade.UpgradeNeeded;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.RequestPrepareProposal;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ResponseInitChain;
import org.vatchain.sync.Staging;

/**
 * The host's store and the kernel, advanced together. Nothing of a block is durable before {@link
 * #commit}, and the genesis waits in memory for the first block's, so CometBFT may repeat any other
 * call.
 *
 * <p>After any exception the chain must be closed.
 */
public final class Chain implements AutoCloseable {
  /** The last block that was committed. Its height is 0 if there is none. */
  public record Tip(long height, ByteString appHash, long appVersion) {}

  /** A genesis that has run, and is not yet on the disk. */
  private record Started(
      RequestInitChain request, Overlay state, BlockOutput output, List<Event> events) {}

  /** A block that has run. */
  private record Finalized(
      RequestFinalizeBlock request,
      ResponseFinalizeBlock response,
      MerkleStore.Staged staged,
      Mirror.KernelState kernel,
      BlockOutput output,
      Span span) {
    CommittedBlock committed(long pacePercent, List<BlockTrace.Step> steps, Span committing) {
      return new CommittedBlock(
          request.getHeight(),
          Timestamps.toMillis(request.getTime()),
          staged.appHash(),
          request.getTxsCount(),
          pacePercent,
          output,
          response.getEventsList(),
          steps,
          span,
          committing);
    }
  }

  private static final Logger LOG = LoggerFactory.getLogger(Chain.class);

  private final Home home;
  private final AppConfig config;
  private final KernelOptions options;
  private final DirectoryLock lock;
  private final Release release;
  private final KernelLink link;
  private final Keepers keepers;
  private final ModuleSet modules;
  private final Mempool mempool;
  private final Announcer announcer;
  private final Pacer pacer = new Pacer();
  private final Queue<Long> pinnedSteps = new ConcurrentLinkedQueue<>();
  private final CompletableFuture<Damage> damage = new CompletableFuture<>();
  private volatile MerkleStore store;
  private volatile Tip tip;
  private volatile Kernel kernel;
  private @Nullable Started started;

  /** Of the last step that the kernel ran. */
  private @Nullable BlockTrace trace;

  /** Kept after its commit, since a CometBFT that restarts during one may not know of it. */
  private @Nullable Finalized last;

  private Chain(
      Home home, AppConfig config, KernelOptions options, Release release, Cleanup opened) {
    this.home = home;
    this.config = config;
    this.options = options;
    this.link = new KernelLink(this::kernel, options.versions());
    this.keepers =
        Keepers.of(
            new UpgradeModule.Self(
                release.planName(), config.get(AppConfig.SKIPPED_UPGRADES).list()),
            link,
            new GenesisNames(home));
    this.release = release;
    this.modules = release.assemble(keepers);
    this.mempool = new Mempool(config.get(AppConfig.MINIMUM_GAS_PRICES), modules);
    this.lock = opened.add(DirectoryLock.acquire(home.data()));
    this.announcer = opened.add(new Announcer(home, config));
    new Staging(home.data()).recover();
    this.store =
        opened.add(
            MerkleStore.open(options.disk(), home.host(), modules.stores(), damage::complete));
    this.tip = resume();
    this.kernel = opened.add(openKernel());
  }

  /** Locks the home, and opens its stores at the last block that the host committed. */
  public static Chain open(Home home, AppConfig config, KernelOptions options, Release release) {
    try (Cleanup opened = new Cleanup()) {
      Chain chain = new Chain(home, config, options, release, opened);
      opened.disown();
      return chain;
    }
  }

  public Tip tip() {
    return tip;
  }

  public Release release() {
    return release;
  }

  /** Whether it could run the block after a state of that height and app version. */
  public boolean canGoOnFrom(long height, long appVersion) {
    return appVersion == release.appVersion()
        || (appVersion >= 1
            && appVersion < release.appVersion()
            && config.get(AppConfig.UPGRADE_HEIGHT) == height + 1);
  }

  /**
   * Tells {@code stop} of the first damage that is found, even by a reader that swallows errors.
   */
  public void onDamage(Consumer<Throwable> stop) {
    CompletableFuture<Void> unused = damage.thenAccept(stop);
  }

  /** For those who read the kernel's and the vats' files beside the chain. */
  public void report(Damage found) {
    damage.complete(found);
  }

  public ModuleSet modules() {
    return modules;
  }

  public Mempool mempool() {
    return mempool;
  }

  public Trials trials() {
    return kernel.trials();
  }

  public Announcer announcer() {
    return announcer;
  }

  /** Gets ready to run blocks. Without this, a home whose stores disagree can still be mended. */
  public synchronized void prepare() {
    if (tip.height() > 0 && tip.appVersion() == release.appVersion()) {
      UpgradeGate.requireSameStores(store.latest(), modules);
    }
    warnIfNobodyCanPay();
    requireMatchingKernel();
    kernel.prepareVats();
  }

  /** Runs the genesis, afresh each time: CometBFT repeats this until a block is committed. */
  public synchronized ResponseInitChain initChain(RequestInitChain request) {
    if (tip.height() != 0) {
      throw new LocalFault(
          "CometBFT began a new chain, but " + home.data() + " is at height " + tip.height());
    }
    last = null;
    kernel.revert(0);
    Overlay state = new Overlay(store.latest());
    try {
      List<Event> events = new BlockRun(modules, state).genesis(request);
      started = new Started(request, state, link.lastOutput(), events);
    } catch (BadInput e) {
      throw new BadInput("the genesis is not valid: " + e.getMessage(), e);
    }
    mempool.reset(state.over(store.follower()), List.of());
    ResponseInitChain.Builder response =
        ResponseInitChain.newBuilder().setAppHash(CometBytes.bytesOf(store.stage(state).appHash()));
    response.getConsensusParamsBuilder().getVersionBuilder().setApp(modules.appVersion());
    if (Validators.areChosenByStake(state)) {
      Validators.all(state)
          .forEach(
              (key, validator) ->
                  response
                      .addValidatorsBuilder()
                      .setPower(validator.power())
                      .getPubKeyBuilder()
                      .setEd25519(ByteString.copyFrom(key.array())));
    }
    return response.build();
  }

  /** A block's transactions: the mempool's choice, after any that moves the pace. */
  public List<ByteString> propose(RequestPrepareProposal request) {
    List<ByteString> chosen = mempool.propose(request.getTxsList(), request.getMaxTxBytes());
    if (tip.height() == 0 || request.getHeight() != tip.height() + 1) {
      return chosen;
    }
    try (StoreView state = view(0)) {
      boolean turnsAway = chosen.size() < request.getTxsCount();
      long wanted = pacer.wanted(Pace.percentOf(state), turnsAway, kernel.progress().orElse(null));
      return Pace.towards(wanted, state, request.getHeight())
          .map(pace -> BlockSpace.withFirst(pace, chosen, request.getMaxTxBytes()))
          .orElse(chosen);
    }
  }

  /** Runs a block: BeginBlock, DeliverTx for each transaction, and EndBlock. */
  public synchronized ResponseFinalizeBlock finalizeBlock(RequestFinalizeBlock request) {
    if (last != null && last.request().equals(request)) {
      return last.response();
    }
    abandonUncommittedBlock();
    long startMicros = Span.nowMicros();
    Overlay state = new Overlay(new ReadCache(store.latest()));
    if (started != null) {
      started.state().applyTo(state);
    }
    requireNext(request.getHeight(), state);
    if (UpgradeGate.appVersion(state, release) < release.appVersion()) {
      UpgradeGate.require(state, release, config.get(AppConfig.UPGRADE_HEIGHT));
      // The earlier release may have committed this block's step, under its own rules.
      kernel.revert(Mirror.KERNEL.get(state).step());
    }
    ResponseFinalizeBlock.Builder response = run(request, state);
    if (started != null) {
      List<Event> own = response.getEventsList();
      response.clearEvents().addAllEvents(started.events()).addAllEvents(own);
    }
    MerkleStore.Staged staged = store.stage(state);
    response.setAppHash(CometBytes.bytesOf(staged.appHash()));
    last =
        new Finalized(
            request,
            response.build(),
            staged,
            Mirror.KERNEL.get(state),
            link.lastOutput(),
            Span.since(startMicros));
    return last.response();
  }

  /** Makes the block that was last finalized durable. */
  public synchronized void commit() {
    Finalized block = last;
    if (block == null) {
      throw new LocalFault("CometBFT asked to commit a block that it has not sent; restart it");
    }
    long height = block.request().getHeight();
    if (height == tip.height()) {
      return;
    }
    long startMicros = Span.nowMicros();
    announcer.awaitTraceWritten();
    long retirable =
        pinnedSteps.stream()
            .reduce(block.kernel().step() - Retention.ROLLBACK_BLOCKS_MAX - 1, Math::min);
    if (retirable > 0) {
      kernel.retire(retirable);
    }
    // The vats, then the kernel, which sets to work on the next block. After a crash from here on,
    // CometBFT sends the block again, and the kernel answers with the output that it saved.
    kernel.commit(block.kernel().step(), block.kernel().hash());
    if (started != null) {
      announcer.console(height, started.output());
    }
    announcer.console(height, block.output());
    long percent = tip.height() == 0 ? Pace.USUAL_PERCENT : Pace.percentOf(store.latest());
    // From here on Info reports the block, and CometBFT never sends it again.
    store.commit(
        block.staged(), height, Retention.keepFrom(height, config.get(AppConfig.KEEP_HEIGHTS)));
    started = null;
    tip = resume();
    CommittedBlock committed =
        block.committed(
            Pace.percentOf(store.latest()), announcer.takeSteps(), Span.since(startMicros));
    if (trace != null && trace.height() == height) {
      pacer.note(percent, committed, trace);
    }
    announcer.committed(committed);
  }

  /** Opens a view of a committed height; 0 is the latest. Any thread may call this. */
  public StoreView view(long height) {
    return store.view(retained -> Retention.queried(height, retained));
  }

  /**
   * Keeps the kernel from retiring past a step, until the result is run. For an export, call this
   * and {@link #view} after {@link #commit} and before the next.
   */
  public Runnable pin(long step) {
    pinnedSteps.add(step);
    return () -> pinnedSteps.remove(step);
  }

  /** Closes the stores, lets {@code swap} replace their directories, and opens them again. */
  public synchronized void replaceState(Runnable swap) {
    kernel.close();
    store.close();
    started = null;
    last = null;
    swap.run();
    store = MerkleStore.open(options.disk(), home.host(), modules.stores(), damage::complete);
    kernel = openKernel();
    tip = resume();
  }

  /** Rewinds the host, the kernel and every vat to the end of an earlier block. */
  public synchronized void rollBack(long height) {
    Retention.requireUnretired(store.heights(), height, "roll back to");
    try (StoreView next = store.view(retained -> Math.min(height + 1, retained.latest()))) {
      UpgradeGate.requireNoUpgradeBetween(next, store.latest(), release);
    }
    // The host goes first: a crash then leaves the kernel ahead, and rolling back again mends that.
    store.rollBack(height);
    kernel.revert(Mirror.KERNEL.get(store.latest()).step());
    last = null;
    tip = resume();
  }

  /** Waits for a block that is running, and loses it if it is not committed. */
  @Override
  public synchronized void close() {
    try (Cleanup all = new Cleanup()) {
      all.add(lock);
      all.add(announcer);
      all.add(store);
      all.add(kernel);
    }
  }

  Keepers keepers() {
    return keepers;
  }

  private Kernel kernel() {
    return kernel;
  }

  private ResponseFinalizeBlock.Builder run(RequestFinalizeBlock request, State state) {
    List<Transaction> txs = mempool.decode(request.getTxsList());
    try {
      return new BlockRun(modules, state).block(request, txs);
    } catch (UpgradeNeeded e) {
      HomeFiles.write(home.upgradeInfo(), e.upgradeInfo());
      throw e;
    }
  }

  private Tip resume() {
    long height = store.heights().latest();
    if (height == 0) {
      return new Tip(0, ByteString.EMPTY, modules.appVersion());
    }
    long appVersion = UpgradeGate.appVersion(store.latest(), release);
    Naming.of(store.latest()).adopt();
    mempool.reset(store.follower(), last == null ? List.of() : last.request().getTxsList());
    return new Tip(height, CometBytes.bytesOf(store.appHash()), appVersion);
  }

  /** A height is decided twice only if an operator has rolled CometBFT back meanwhile. */
  private void abandonUncommittedBlock() {
    if (last == null || last.request().getHeight() == tip.height()) {
      return;
    }
    if (started == null) {
      kernel.revert(last.kernel().step() - 1);
      last = null;
    } else {
      initChain(started.request());
    }
  }

  private void requireNext(long height, StateView state) {
    long haltHeight = config.get(AppConfig.HALT_HEIGHT);
    long next =
        ChainState.LAST_BLOCK
                .find(state)
                .orElseThrow(
                    () -> new LocalFault("CometBFT sent a block before the genesis; restart it"))
                .height()
            + 1;
    if (height != next) {
      throw new LocalFault(
          "CometBFT sent block " + height + ", but the next here is " + next + "; restart it");
    } else if (haltHeight != 0 && height > haltHeight) {
      throw new BadInput("block " + height + " is past halt-height, " + haltHeight);
    }
  }

  /** A home that was made for one chain and then given another's state has the wrong coin. */
  private void warnIfNobodyCanPay() {
    GasPrices prices = config.get(AppConfig.MINIMUM_GAS_PRICES);
    if (tip.height() > 0
        && !prices.feesFor(1).isEmpty()
        && prices.prices().keySet().stream()
            .allMatch(denom -> keepers.bank().supply(store.latest(), denom).signum() == 0)) {
      LOG.warn(
          "minimum-gas-prices is {}, which nobody has, so this node takes no transaction; the"
              + " chain's coin is {}",
          prices,
          ChainState.denom(store.latest()));
    }
  }

  /** Only a disk that lies, or an operator's copy, can part the kernel from its host. */
  private void requireMatchingKernel() {
    if (tip.height() == 0) {
      return;
    }
    Mirror.KernelState expected = Mirror.KERNEL.get(store.latest());
    long lost = expected.step() - kernel.committedHead().step();
    if (lost > 0) {
      throw new LocalFault(
          "%s has lost its last %s blocks; \"vatd verify\" gives the remedy"
              .formatted(home.kernel(), Math.min(lost, tip.height())));
    } else if (!kernel.hashAt(expected.step()).equals(expected.hash())) {
      throw new LocalFault(
          "%s is not the kernel of height %s; \"vatd verify\" gives the remedy"
              .formatted(home.kernel(), tip.height()));
    }
  }

  private Kernel openKernel() {
    return Kernel.open(home.kernel(), options.withTracer(this::traced));
  }

  private void traced(BlockTrace latest) {
    trace = latest;
    announcer.traced(latest);
  }
}
