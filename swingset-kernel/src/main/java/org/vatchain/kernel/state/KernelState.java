package org.vatchain.kernel.state;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.store.KeyValues;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.BillingAccount;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.VatId;

/**
 * All of the kernel's state, for the length of one block. This class and {@link VatState} are the
 * schema, and every key is hashed.
 */
public final class KernelState {
  private static final String BUNDLE_CONTENT = "content";

  /** The version of the kernel's rules that last ran. The first stored none. */
  public final Counter version;

  public final Cell<JavaScriptVersions> javaScriptVersions;
  public final Cell<KernelParams> params;
  public final Counter timeMillis;

  /** The running hash of every scheduler event. */
  public final Cell<Hash> events;

  public final KernelMap<ObjectRef, KernelObject> objects;
  public final KernelMap<PromiseRef, KernelPromise> promises;

  /** The last number given to a promise, meter or host request that the kernel made. */
  public final Counter serial;

  /** Resolved promises whose waiting messages are still to be moved on. */
  public final Fifo<PromiseRef> resolved;

  public final Fifo<Action> inbound;
  public final Fifo<Action> priorityInbound;

  /** The inputs that are queued for all vats, windows included. */
  public final Counter backlog;

  /** The vats whose windows are not empty, or are still to be filled. */
  public final KernelMap<VatId, Boolean> busy;

  /** The vat whose output is being routed. No other is collected until it is done. */
  public final Cell<VatId> routing;

  /** The id of the host's call that this output serves, if that was unanswered when it began. */
  public final Cell<String> routingFor;

  /** Virtual times: of the last step to start, the last to end, and the cause of what is routed. */
  public final Counter now;

  public final Counter latest;
  public final Counter readyAt;

  public final Counter vatCount;
  public final KernelMap<String, VatId> vatsByName;

  /** Vats that will end once the output that is being routed is done. */
  public final Fifo<Ending> doomed;

  /** Vats that have ended, and whose tables are still to be cleared. */
  public final Fifo<Ending> ended;

  /** By bundle id, the SHA-256 of the bytes that were installed first. */
  public final KernelMap<String, Hash> bundles;

  public final KernelMap<String, String> bundleIdsByName;

  /**
   * The ids of the bundles that a vat may hold or ask for by name, and that must therefore stay.
   */
  public final KernelMap<String, Boolean> lentBundles;

  /** The bytes of uninstalled bundles, and the height at which each is deleted. */
  public final KernelMap<Hash, Long> doomedBundles;

  public final Counter bundleBytes;

  /** By a bundle's content, how many waiting deliveries will start a vat from it. */
  public final KernelMap<Hash, Long> startingFrom;

  /** The ids of the bundles that {@link #bundleWaiters} has promises for. */
  public final KernelMap<String, Boolean> awaitedBundles;

  /** Those of {@link #bundleWaiters} that are to get a bundlecap which only starts vats. */
  public final KernelMap<PromiseRef, Boolean> borrowers;

  public final KernelMap<Long, MeterState> meters;

  /** How many of them belong to no vat, and the vat of each other one. */
  public final Counter meterCount;

  public final KernelMap<Long, VatId> meterOwners;

  /** By vat name, the object that transactions may call. */
  public final KernelMap<String, ObjectRef> published;

  /** By vat name too. */
  public final KernelMap<String, Payable> payable;

  public final KernelMap<Bytes, Unanswered> unanswered;

  /** The results of requests that the host has yet to answer. */
  public final KernelMap<Long, PromiseRef> requests;

  /** The time in seconds at which the timer vat wants to be woken. */
  public final Cell<Long> alarm;

  /** By vat name, the object that other vats may look up. */
  public final KernelMap<String, ObjectRef> shared;

  /** The names that {@link #seekers} has promises for. */
  public final KernelMap<String, Boolean> soughtNames;

  /** By the name of a deployed vat. An exempt one has none. */
  public final KernelMap<String, BillingAccount> accounts;

  /** Every such name, in the order in which their rent is next collected. */
  public final Fifo<String> tenants;

  public final Counter rent;

  /** Large resolutions that may be about to go, and the payers of those that have stayed. */
  public final Fifo<Lingering> lingering;

  public final KernelMap<PromiseRef, String> rented;

  /** By id, for the actions that wait to be admitted. */
  public final KernelMap<String, Action.Purchase> purchases;

  /** By the result of a waiting delivery. */
  public final KernelMap<PromiseRef, Cause> causes;

  public final KernelMap<Route, Long> waitingBytes;

  /**
   * The vats that a node is expected to have loaded, and the virtual time of each one's last step.
   */
  public final KernelMap<VatId, Long> warm;

  /** By vat name, the bytes of its requests that the host has not been given. */
  public final KernelMap<String, Long> unservedBytes;

  /** The party whose messages the timer is hearing, and the one for which it is sending. */
  public final Cell<String> timerHears;

  public final Cell<String> timerActsFor;

  /** On a chain that has a bridge, its bootstrap vat, which runs core evals. */
  public final Cell<VatId> bridgeOwner;

  /** The object that hears what comes in through the bridge. */
  public final Cell<ObjectRef> bridgeHandler;

  /** The senders whose {@link #bridgeLine} is ready for a turn. */
  public final Fifo<String> bridgeTurns;

  /** Those whose line waits for its first action to settle, by that action's id. */
  public final KernelMap<String, String> blockedSenders;

  /** How many actions all those lines hold. */
  public final Counter bridgeWaiting;

  private final KeyValues store;
  private final Namespace keys;
  private final Map<VatId, VatState> vats = new HashMap<>();
  private final Map<VatId, Family> families = new HashMap<>();
  private final Map<String, Fifo<PromiseRef>> seekers = new HashMap<>();
  private final Map<String, Fifo<Held>> held = new HashMap<>();
  private final Map<String, KernelMap<VatId, Boolean>> sleepers = new HashMap<>();
  private final Map<String, Fifo<Report.Request>> unserved = new HashMap<>();
  private final Map<String, Fifo<Action.Bridged>> bridgeLines = new HashMap<>();
  private final Map<PromiseRef, Fifo<Message>> waiting = new HashMap<>();
  private final Map<String, Fifo<PromiseRef>> bundleWaiters = new HashMap<>();

  public KernelState(KeyValues store) {
    this.store = store;
    keys = new Namespace(store);
    version = keys.counter("version");
    javaScriptVersions = keys.cell("engines", JavaScriptVersions.class);
    params = keys.cell("params", KernelParams.class);
    timeMillis = keys.counter("time");
    events = keys.cell("events", Hash.class);
    objects = keys.table("o", ObjectRef.class, KernelObject.class);
    promises = keys.table("p", PromiseRef.class, KernelPromise.class);
    serial = keys.counter("serial");
    resolved = keys.fifo("resolved", PromiseRef.class);
    inbound = keys.fifo("inbound", Action.class);
    priorityInbound = keys.fifo("priority", Action.class);
    backlog = keys.counter("backlog");
    busy = keys.table("busy", VatId.class, Boolean.class);
    routing = keys.cell("routing", VatId.class);
    routingFor = keys.cell("routingFor", String.class);
    now = keys.counter("now");
    latest = keys.counter("latest");
    readyAt = keys.counter("ready");
    vatCount = keys.counter("vats");
    vatsByName = keys.table("name", String.class, VatId.class);
    doomed = keys.fifo("doomed", Ending.class);
    ended = keys.fifo("ended", Ending.class);
    bundles = keys.table("bundle", String.class, Hash.class);
    bundleIdsByName = keys.table("bundleName", String.class, String.class);
    awaitedBundles = keys.table("awaited", String.class, Boolean.class);
    meters = keys.table("meter", Long.class, MeterState.class);
    published = keys.table("published", String.class, ObjectRef.class);
    requests = keys.table("request", Long.class, PromiseRef.class);
    payable = keys.table("payable", String.class, Payable.class);
    unanswered = keys.table("unanswered", Bytes.class, Unanswered.class);
    lentBundles = keys.table("lent", String.class, Boolean.class);
    doomedBundles = keys.table("uninstalled", Hash.class, Long.class);
    bundleBytes = keys.counter("bundleBytes");
    meterCount = keys.counter("meters");
    meterOwners = keys.table("meterOwner", Long.class, VatId.class);
    startingFrom = keys.table("starting", Hash.class, Long.class);
    borrowers = keys.table("borrower", PromiseRef.class, Boolean.class);
    alarm = keys.cell("alarm", Long.class);
    shared = keys.table("shared", String.class, ObjectRef.class);
    soughtNames = keys.table("sought", String.class, Boolean.class);
    accounts = keys.table("account", String.class, BillingAccount.class);
    tenants = keys.fifo("tenants", String.class);
    rent = keys.counter("rent");
    lingering = keys.fifo("lingering", Lingering.class);
    rented = keys.table("rented", PromiseRef.class, String.class);
    purchases = keys.table("purchase", String.class, Action.Purchase.class);
    causes = keys.table("cause", PromiseRef.class, Cause.class);
    waitingBytes = keys.table("route", Route.class, Long.class);
    warm = keys.table("warm", VatId.class, Long.class);
    unservedBytes = keys.table("unservedBytes", String.class, Long.class);
    timerHears = keys.cell("timerHears", String.class);
    timerActsFor = keys.cell("timerActsFor", String.class);
    bridgeOwner = keys.cell("bridgeOwner", VatId.class);
    bridgeHandler = keys.cell("bridgeHandler", ObjectRef.class);
    bridgeTurns = keys.fifo("bridgeTurns", String.class);
    blockedSenders = keys.table("blocked", String.class, String.class);
    bridgeWaiting = keys.counter("bridgeWaiting");
  }

  /** Reads an installed bundle. It never changes, so any thread may, at any time. */
  public static @Nullable Bytes bundleContent(KeyValues store, Hash content) {
    return store.get(contentKey(store, content));
  }

  /** Stores a bundle at once, where workers can fetch it during this block. */
  public void putBundleContent(Hash content, Bytes json) {
    store.set(contentKey(store, content), json);
  }

  public int bundleSize(Hash content) {
    return requireNonNull(bundleContent(store, content)).size();
  }

  /** Returns how many bytes that frees. */
  public int deleteBundleContent(Hash content) {
    int size = bundleSize(content);
    store.set(contentKey(store, content), null);
    return size;
  }

  public VatState vat(VatId id) {
    return vats.computeIfAbsent(
        id, unused -> new VatState(id, keys.below("v").below(id.toString())));
  }

  /** Every vat that was ever made, ended ones too. Each is read when it is reached. */
  public Iterable<VatState> allVats() {
    return () ->
        IntStream.rangeClosed(1, Math.toIntExact(vatCount.get()))
            .mapToObj(number -> vat(new VatId(number)))
            .iterator();
  }

  /** The consensus time. */
  public long timeSeconds() {
    return Math.floorDiv(timeMillis.get(), 1000);
  }

  public Family family(VatId parent) {
    return families.computeIfAbsent(
        parent, unused -> new Family(keys.below("family").below(parent.toString())));
  }

  /** The object of a living vat that transactions may call. */
  public @Nullable ObjectRef publishedBy(VatState vat) {
    VatInfo info = vat.info.require();
    return info.named() ? published.get(info.name()) : null;
  }

  /** The messages that were sent to a promise before it was resolved. */
  public Fifo<Message> waiting(PromiseRef promise) {
    return waiting.computeIfAbsent(
        promise, unused -> keys.below("w").fifo(promise.toString(), Message.class));
  }

  /** The results of {@code waitForBundleCap} calls. */
  public Fifo<PromiseRef> bundleWaiters(String bundleId) {
    return bundleWaiters.computeIfAbsent(
        bundleId, unused -> keys.below("waiters").fifo(bundleId, PromiseRef.class));
  }

  /** The results of {@code lookup} calls. */
  public Fifo<PromiseRef> seekers(String vat) {
    return seekers.computeIfAbsent(
        vat, unused -> keys.below("seekers").fifo(vat, PromiseRef.class));
  }

  /** The messages of a paused account's vats that have come to the front of other vats' queues. */
  public Fifo<Held> held(String payer) {
    return held.computeIfAbsent(payer, unused -> keys.below("held").fifo(payer, Held.class));
  }

  /** The vats of a paused account that have work to do. */
  public KernelMap<VatId, Boolean> sleepers(String payer) {
    return sleepers.computeIfAbsent(
        payer, unused -> keys.below("sleepers").table(payer, VatId.class, Boolean.class));
  }

  /** The requests under a vat's name that the host has not been given. */
  public Fifo<Report.Request> unserved(String vat) {
    return unserved.computeIfAbsent(
        vat, unused -> keys.below("unserved").fifo(vat, Report.Request.class));
  }

  /** One sender's actions for the bridge. */
  public Fifo<Action.Bridged> bridgeLine(String sender) {
    return bridgeLines.computeIfAbsent(
        sender, unused -> keys.below("bridgeLine").fifo(sender, Action.Bridged.class));
  }

  /** Writes all changes to the store. */
  public void flush() {
    keys.flush();
  }

  private static Bytes contentKey(KeyValues store, Hash content) {
    return new Namespace(store).key(BUNDLE_CONTENT).concat(content.bytes());
  }
}
