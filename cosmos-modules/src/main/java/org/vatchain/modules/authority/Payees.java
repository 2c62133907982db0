package org.vatchain.modules.authority;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.proto.v1.MsgSetPayee;
import org.vatchain.proto.v1.MsgSetPayeeResponse;

/** Who gets each validator's share of the fees, while an authority runs the chain. */
public final class Payees {
  /**
   * A validator's payee.
   *
   * @param named how many it has had, so that no proof serves twice
   */
  public record Payee(Address address, long named) {}

  /** By consensus key. */
  static final StoreMap<Payee> BY_KEY = StoreMap.of(ChainState.STORE, "payee/", Payee.class);

  static final String GENESIS_KEY = "payees";

  private static final String KEY = "pub_key";
  private static final String PAYEE = "payee";

  private Payees() {}

  public static Optional<Payee> find(StateView state, Bytes key) {
    return BY_KEY.find(state, key);
  }

  public static boolean exist(StateView state) {
    return !BY_KEY.ids(state, 1).isEmpty();
  }

  /** What a consensus key signs. No vote or proposal of CometBFT's can begin so. */
  public static byte[] statement(String chainId, Address payee, long namedBefore) {
    return ("vatchain/SetPayee " + chainId + " " + payee + " " + namedBefore).getBytes(UTF_8);
  }

  static void load(Context context, Fields appState) {
    for (Fields given : appState.list(GENESIS_KEY, each -> new Fields(each, List.of(KEY, PAYEE)))) {
      Address payee = given.required(PAYEE, Fields::address);
      if (context.isBlocked(payee)) {
        throw new BadInput("the payee " + payee + " is not allowed to receive funds");
      }
      Bytes key = given.required(KEY, text -> ConsensusKey.parse(Fields.text(text))).bytes();
      BY_KEY.put(context.state(), key, new Payee(payee, 1));
    }
  }

  static void export(StateView state, ObjectNode appState) {
    ArrayNode payees = appState.putArray(GENESIS_KEY);
    for (Bytes key : BY_KEY.allIds(state)) {
      payees
          .addObject()
          .put(KEY, Base64.getEncoder().encodeToString(key.array()))
          .put(PAYEE, BY_KEY.get(state, key).address().toString());
    }
  }

  static MsgSetPayeeResponse set(MsgSetPayee message, MessageContext context, Authority authority) {
    State state = context.state();
    ConsensusKey key =
        ErrorCode.INVALID_PUBKEY.unlessValid("pub_key", () -> ConsensusKey.of(message.getPubKey()));
    Address payee =
        ErrorCode.INVALID_ADDRESS.unlessValid("payee", () -> Address.parse(message.getPayee()));
    Validators.requireChosenByAuthority(state);
    if (!Validators.has(state, key.bytes())) {
      throw ErrorCode.INVALID_REQUEST.because("no validator has that key");
    } else if (context.isBlocked(payee)) {
      throw ErrorCode.UNAUTHORIZED.because(payee + " is not allowed to receive funds");
    }
    long named = find(state, key.bytes()).map(Payee::named).orElse(0L);
    byte[] statement = statement(ChainState.IDENTITY.get(state).chainId(), payee, named);
    if (!authority.hasSigned(context) && !key.signed(statement, message.getProof())) {
      throw ErrorCode.UNAUTHORIZED.because(
          "the proof is not the validator's signature of \"" + new String(statement, UTF_8) + "\"");
    }
    BY_KEY.put(state, key.bytes(), new Payee(payee, named + 1));
    return MsgSetPayeeResponse.getDefaultInstance();
  }
}
