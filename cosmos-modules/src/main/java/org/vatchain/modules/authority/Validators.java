package org.vatchain.modules.authority;

import static org.vatchain.cosmos.light.Voters.TOTAL_POWER_MAX;

import com.google.common.collect.Sets;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.module.BlockResult;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.abci.ValidatorUpdate;
import org.vatchain.proto.v1.MsgSetValidator;
import org.vatchain.proto.v1.MsgSetValidatorResponse;

/** The validator set. Every change that would halt CometBFT is refused here. */
public final class Validators {
  /** A member of the set, whose power is positive. */
  public record Validator(long power, String name) {
    public String nameOr(String genesisName) {
      return name.isEmpty() ? genesisName : name;
    }
  }

  /** That a message changed a key's power, from this. */
  private record Changed(Bytes key, long formerPower) {}

  private static final StoreMap<Validator> BY_KEY =
      StoreMap.of(ChainState.STORE, "validator/", Validator.class);
  private static final Item<Boolean> CHOSEN_BY_STAKE =
      Item.of(ChainState.STORE, "staked", Boolean.class);
  public static final int COUNT_MAX = 1000;

  private static final int NAME_CHARS_MAX = 70;

  /** What CometBFT sets aside in a block for each validator, as if it signed with ML-DSA. */
  private static final long VOTE_BYTES = 3358;

  private Validators() {}

  /** The set, by ed25519 key. */
  public static SortedMap<Bytes, Validator> all(StateView state) {
    SortedMap<Bytes, Validator> validators = new TreeMap<>();
    BY_KEY.ids(state, COUNT_MAX).forEach(key -> validators.put(key, BY_KEY.get(state, key)));
    return validators;
  }

  public static boolean has(StateView state, Bytes key) {
    return BY_KEY.find(state, key).isPresent();
  }

  public static boolean areChosenByStake(StateView state) {
    return CHOSEN_BY_STAKE.find(state).isPresent();
  }

  /** For good: the authority can no longer change the set. */
  public static void leaveToStake(State state) {
    CHOSEN_BY_STAKE.set(state, true);
  }

  public static void requireChosenByAuthority(StateView state) {
    require(!areChosenByStake(state), "stake chooses this chain's validators, and shares its fees");
  }

  /** The most that the set may have. */
  public static int room(StateView state) {
    return (int) countMax(ChainState.maxBytes(state));
  }

  /**
   * The caller keeps the new set from being empty, and within {@link #room} and the total power.
   */
  public static void replace(Context context, SortedMap<Bytes, Validator> next) {
    SortedMap<Bytes, Validator> former = all(context.state());
    for (Bytes key : Sets.union(former.keySet(), next.keySet())) {
      Validator before = former.get(key);
      Validator after = next.get(key);
      if (after == null) {
        BY_KEY.remove(context.state(), key);
      } else if (!after.equals(before)) {
        BY_KEY.put(context.state(), key, after);
      }
      context.post(new Changed(key, before == null ? 0 : before.power()));
    }
  }

  /** CometBFT is told a genesis's whole set, and so none of its changes. */
  public static void endGenesis(Context context) {
    List<Changed> unused = context.collect(Changed.class);
  }

  /** Refuses a genesis with more validators than its {@code block.max_bytes}, if any, allows. */
  public static void requireRoomInGenesis(int count, Optional<Long> blockBytes) {
    if (count > countMax(blockBytes)) {
      throw new BadInput("the genesis has " + tooMany(blockBytes));
    }
  }

  /** Records the validators of CometBFT's genesis, which it has checked. */
  static void initialize(State state, List<ValidatorUpdate> validators) {
    requireRoomInGenesis(validators.size(), ChainState.maxBytes(state));
    for (ValidatorUpdate validator : validators) {
      Bytes key = Bytes.wrap(validator.getPubKey().getEd25519().toByteArray());
      BadInput.require(
          key.size() == Ed25519.PUBLIC_KEY_SIZE, "a validator in the genesis has no ed25519 key");
      BY_KEY.put(state, key, new Validator(validator.getPower(), ""));
    }
  }

  static MsgSetValidatorResponse set(MsgSetValidator message, Context context) {
    Bytes key = Bytes.wrap(message.getPubKey().toByteArray());
    long power = message.getPower();
    requireChosenByAuthority(context.state());
    if (key.size() != Ed25519.PUBLIC_KEY_SIZE) {
      throw ErrorCode.INVALID_PUBKEY.because("an ed25519 key has 32 bytes, not " + key.size());
    }
    require(power >= 0, "a validator's power cannot be negative");
    require(message.getName().length() <= NAME_CHARS_MAX, "the name is over 70 characters");
    SortedMap<Bytes, Validator> others = all(context.state());
    Validator before = others.remove(key);
    if (power == 0) {
      require(before != null, "no validator has that key");
      require(!others.isEmpty(), "the last validator cannot be removed");
      BY_KEY.remove(context.state(), key);
    } else {
      long othersPower = others.values().stream().mapToLong(Validator::power).sum();
      require(
          power <= TOTAL_POWER_MAX - othersPower, "the total power would pass " + TOTAL_POWER_MAX);
      if (before == null) {
        Optional<Long> blockBytes = ChainState.maxBytes(context.state());
        require(others.size() < countMax(blockBytes), "there would be " + tooMany(blockBytes));
      }
      String name =
          message.getName().isEmpty() && before != null ? before.name() : message.getName();
      BY_KEY.put(context.state(), key, new Validator(power, name));
    }
    context.post(new Changed(key, before == null ? 0 : before.power()));
    return MsgSetValidatorResponse.getDefaultInstance();
  }

  /** The net change of a block, so that no key comes twice and no stranger is removed. */
  static void announceChanges(Context context, BlockResult result) {
    SortedMap<Bytes, Long> before = new TreeMap<>();
    context.collect(Changed.class).forEach(each -> before.putIfAbsent(each.key, each.formerPower));
    before.forEach(
        (key, formerPower) -> {
          long power = BY_KEY.find(context.state(), key).map(Validator::power).orElse(0L);
          if (power != formerPower) {
            result.setPower(key, power);
          }
        });
  }

  /** CometBFT panics if votes and evidence overfill a block, so votes get only half of one. */
  private static long countMax(Optional<Long> blockBytes) {
    return blockBytes
        .map(bytes -> Math.min(COUNT_MAX, bytes / 2 / VOTE_BYTES))
        .orElse((long) COUNT_MAX);
  }

  private static String tooMany(Optional<Long> blockBytes) {
    long most = countMax(blockBytes);
    return "over "
        + most
        + " validators"
        + (most < COUNT_MAX ? ", the most that block.max_bytes has room for" : "");
  }

  private static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw ErrorCode.INVALID_REQUEST.because(otherwise);
    }
  }
}
