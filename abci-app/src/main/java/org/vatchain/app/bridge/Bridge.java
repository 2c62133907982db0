package org.vatchain.app.bridge;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.kernel.api.Action;

/** The ports that modules have registered, and what the host knows of the kernel's side. */
public final class Bridge {
  public static final StoreKey STORE = new StoreKey("bridge", 10);

  private static final Item<Boolean> OPEN = Item.of(STORE, "open", Boolean.class);

  /** Actions that wait in the kernel, with those queued since it last said. */
  private static final Item<Long> WAITING = Item.of(STORE, "waiting", Long.class);

  /** The children of {@code published} that the stack writes to. */
  private static final StoreMap<Boolean> CLAIMED = StoreMap.of(STORE, "claimed/", Boolean.class);

  private final Map<String, Function<Context, Port>> ports = new TreeMap<>();

  /** {@code opener} is called once in each block that has a message for the port. */
  public void register(String name, Function<Context, Port> opener) {
    checkArgument(ports.put(name, opener) == null, "the port %s is taken", name);
  }

  public Port port(String name, Context context) {
    Function<Context, Port> opener = ports.get(name);
    if (opener == null) {
      throw new Port.Refused("this chain has no bridge port " + name);
    }
    return opener.apply(context);
  }

  /** Only a genesis can open it. */
  public static void open(Context context, Action.OpenBridge opening) {
    OPEN.set(context.state(), true);
    context.post(opening);
  }

  public static boolean isOpen(StateView state) {
    return OPEN.find(state).isPresent();
  }

  public static long waiting(StateView state) {
    return WAITING.find(state).orElse(0L);
  }

  public static void setWaiting(State state, long count) {
    if (count != waiting(state)) {
      WAITING.set(state, count);
    }
  }

  /** Whether {@code published.NAME} is the stack's, so that a vat of that name may not write it. */
  public static boolean hasClaimed(StateView state, String name) {
    return CLAIMED.find(state, Bytes.of(name)).isPresent();
  }

  public static void claim(State state, String name) {
    CLAIMED.put(state, Bytes.of(name), true);
  }

  /** Begins an action for the vats, with the fields that every one has. */
  public static ObjectNode action(String type, BlockTime block) {
    return Json.object()
        .put("type", type)
        .put("blockHeight", block.height())
        .put("blockTime", block.timeMillis() / 1000);
  }
}
