package org.vatchain.cosmos.tx;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Any;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.BlockMeter;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.sdk.GasMeter;
import org.vatchain.cosmos.sdk.KeylessAccount;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.State;

/**
 * What a module works with. If the work is undone, all that went through its context is dropped.
 */
public sealed class Context permits MessageContext {
  /** How deep messages may lie within messages. */
  static final int DEPTH_MAX = 6;

  /**
   * What a piece of work has done so far.
   *
   * @param posted what modules have left for the end of the block
   */
  record Work(State state, Events events, List<Object> posted) {}

  /** What stays the same all through a transaction, or through a block's own phases. */
  record Scope(
      TxRules rules,
      BlockTime block,
      BlockMeter blockMeter,
      GasMeter gas,
      boolean chargesForState) {}

  private final Scope scope;
  private final Work work;
  private final State state;
  private final String id;
  private int dispatched;

  Context(Scope scope, Work work, String id) {
    this.scope = scope;
    this.work = work;
    this.id = id;
    state = scope.chargesForState ? scope.gas.metering(work.state) : work.state;
  }

  /** The context of a block's own phases, whose gas has no limit. */
  public static Context ofBlock(TxRules rules, State state, BlockTime block, OptionalLong maxGas) {
    return new Context(
        new Scope(rules, block, new BlockMeter(maxGas), new GasMeter(Long.MAX_VALUE), false),
        new Work(state, new Events(), new ArrayList<>()),
        "block/" + block.height());
  }

  public State state() {
    return state;
  }

  public GasMeter gas() {
    return scope.gas;
  }

  public BlockMeter blockMeter() {
    return scope.blockMeter;
  }

  public Events events() {
    return work.events;
  }

  public BlockTime block() {
    return scope.block;
  }

  /**
   * Names this work among all of the chain's: {@code HASH/0} for a transaction's first message,
   * {@code HASH/0.2} for the third that it dispatched, and {@code block/7.0} for a block's own.
   */
  public String id() {
    return id;
  }

  public Optional<KeylessAccount> moduleAccount(Address address) {
    return Optional.ofNullable(scope.rules.moduleAccounts().get(address));
  }

  /** Whether users and vats may not pay it. */
  public boolean isBlocked(Address address) {
    return moduleAccount(address).filter(KeylessAccount::blocked).isPresent();
  }

  public SdkJson json() {
    return scope.rules.json();
  }

  /** Whether some module serves messages of this type URL. */
  public boolean serves(String typeUrl) {
    return scope.rules.messages().containsKey(typeUrl);
  }

  /** Leaves an item for a module to {@link #collect} as the block ends. It costs no gas. */
  public void post(Object item) {
    work.posted.add(item);
  }

  /** Takes the items of one type that the block's work has posted, in order. */
  public <T> List<T> collect(Class<T> type) {
    List<T> items = ImmutableList.copyOf(Iterables.filter(work.posted, type));
    work.posted.removeIf(type::isInstance);
    return items;
  }

  /** Reads a message, or a registered type, that lies within a message. */
  public Message unpack(Any packed) {
    return scope.rules.unpack(packed);
  }

  /** The address that a message names as its signer. A malformed message is refused. */
  public Address signerOf(Message message) {
    return scope.rules.signed(message).signer();
  }

  /**
   * Runs a message as if its signer had signed it, so the caller must have that signer's consent.
   * If it is refused, nothing of it stays but its gas.
   */
  @CanIgnoreReturnValue
  public Any dispatch(Message message) {
    return dispatch(message, work.events);
  }

  /** The same, with its events going to {@code events}. */
  @CanIgnoreReturnValue
  public Any dispatch(Message message, Events events) {
    if (CharMatcher.is('.').countIn(id) == DEPTH_MAX) {
      throw ErrorCode.INVALID_REQUEST.because("messages nest over " + DEPTH_MAX + " deep");
    }
    Transaction.Signed signed = scope.rules.signed(message);
    String ownId = id + "." + dispatched++;
    return atomically(
        events,
        own -> signed.type().run(message, new MessageContext(scope, own, ownId, signed.signer())));
  }

  /**
   * Does work that no transaction brings, whole or not at all, within the limits of one that had a
   * block to itself. What the block's transactions have used thus cannot make it fail.
   */
  public void runAsTransaction(Consumer<Context> task) {
    Scope own =
        new Scope(
            scope.rules,
            scope.block,
            new BlockMeter(OptionalLong.empty()),
            new GasMeter(Transaction.GAS_MAX),
            true);
    String ownId = id + "." + dispatched++;
    atomically(
        work.events,
        (Work apart) -> {
          task.accept(new Context(own, apart, ownId));
          return apart;
        });
  }

  /** The block's time. */
  public Timestamp now() {
    return Timestamps.fromMillis(scope.block.timeMillis());
  }

  /**
   * Runs part of this work under the same id. If it is refused, nothing of it stays but its gas.
   */
  public void attempt(Consumer<Context> part) {
    atomically(
        work.events,
        own -> {
          part.accept(new Context(scope, own, id));
          return own;
        });
  }

  public TxRules rules() {
    return scope.rules;
  }

  /** Keeps what {@code task} does only if it returns. Its events then go to {@code events}. */
  @CanIgnoreReturnValue
  <T> T atomically(Events events, Function<Work, T> task) {
    Overlay changes = new Overlay(work.state);
    Work own = new Work(changes, new Events(), new ArrayList<>());
    T result = task.apply(own);
    changes.applyTo(work.state);
    events.addAll(own.events);
    work.posted.addAll(own.posted);
    return result;
  }
}
