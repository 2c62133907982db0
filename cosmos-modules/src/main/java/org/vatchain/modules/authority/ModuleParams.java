package org.vatchain.modules.authority;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;

/**
 * The parameters of one of the SDK's modules, which the authority may replace.
 *
 * @param defaults gives them for the chain's coin
 * @param checker throws {@link BadInput} for those that the module cannot run with
 * @param <P> their message
 */
public record ModuleParams<P extends Message>(
    Item<P> item, Function<String, P> defaults, Consumer<P> checker) {
  private static final ErrorCode INVALID_SIGNER =
      new ErrorCode("gov", 13, "expected gov account as only signer for proposal message");

  /** A hundred years. Times that lie so far ahead can still be written. */
  private static final long SECONDS_MAX = 100L * 365 * 86_400;

  private static final String KEY = "params";

  public static <P extends Message> ModuleParams<P> of(
      StoreKey store, Function<String, P> defaults, Consumer<P> checker) {
    P prototype = defaults.apply(Naming.DEFAULT.denom());
    return new ModuleParams<>(
        new Item<>(StoreMap.ofProto(store, KEY, prototype)), defaults, checker);
  }

  /** Refuses anyone but the authority, with the code that the SDK has for it. */
  public static void requireAuthority(Authority authority, MessageContext context) {
    if (!authority.hasSigned(context)) {
      Address holder = authority.address(context.state());
      throw INVALID_SIGNER.because(
          "invalid authority; got %s, expected %s%s"
              .formatted(context.signer(), holder, Authority.advice(holder)));
    }
  }

  public static void checkFraction(String name, String wire) {
    Dec value = Dec.fromWire(wire);
    if (wire.isEmpty()) {
      throw new BadInput(name + " is missing");
    } else if (!value.isFraction()) {
      throw new BadInput(name + " must be from 0 to 1, not " + value);
    }
  }

  public static void checkRange(String name, long value, long max) {
    if (value < 1 || value > max) {
      throw new BadInput(name + " must be from 1 to " + max);
    }
  }

  public static void checkDuration(String name, com.google.protobuf.Duration span) {
    if (span.getSeconds() > SECONDS_MAX || Durations.toMillis(span) < 1) {
      throw new BadInput(name + " must be from a millisecond to a hundred years");
    }
  }

  /** A height from before the module existed has the defaults. */
  public P get(StateView state) {
    return item.find(state).orElseGet(() -> defaults.apply(ChainState.denom(state)));
  }

  /** Stores the defaults, so that a later release can have others. */
  public void storeIfAbsent(State state) {
    item.set(state, get(state));
  }

  /**
   * Takes {@code params} from a module's part of the genesis. What it leaves out is the default.
   */
  public void load(Context context, Fields appState, String module) {
    P byDefault = get(context.state());
    Optional<P> given =
        appState.optional(
            module,
            own -> {
              ObjectNode fields = (ObjectNode) context.json().write(byDefault);
              if (own.path(KEY) instanceof ObjectNode changed) {
                fields.setAll(changed);
              }
              return Fields.within(KEY, () -> checked(context.json().read(fields, byDefault)));
            });
    item.set(context.state(), given.orElse(byDefault));
  }

  public void update(P params, Authority authority, MessageContext context) {
    requireAuthority(authority, context);
    item.set(context.state(), ErrorCode.UNDEFINED.unlessValid(KEY, () -> checked(params)));
  }

  private P checked(P params) {
    checker.accept(params);
    return params;
  }
}
