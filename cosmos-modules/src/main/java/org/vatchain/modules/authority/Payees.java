package org.vatchain.modules.authority;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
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
