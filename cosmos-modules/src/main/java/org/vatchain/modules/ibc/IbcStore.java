package org.vatchain.modules.ibc;

import com.google.common.primitives.Longs;
import com.google.protobuf.Any;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.connection.ConnectionEnd;

/**
 * The {@code ibc} store. Its public tables have the paths and values of ICS-24, which relayers
 * prove to other chains, so they also say what to look for in another chain's store.
 *
 * <p>Any value may turn up in a proof of absence, as a neighbour. So none may grow large.
 */
public final class IbcStore {
  public static final StoreKey KEY = new StoreKey("ibc", 35);

  public static final StoreMap<ConnectionEnd> CONNECTIONS =
      StoreMap.ofProto(KEY, "connections/", ConnectionEnd.getDefaultInstance());

  // These four are by a channel's key.
  public static final StoreMap<ChannelEnd> CHANNELS =
      StoreMap.ofProto(KEY, "channelEnds/", ChannelEnd.getDefaultInstance());
  public static final StoreMap<Long> NEXT_SEND = numbers("nextSequenceSend/");
  public static final StoreMap<Long> NEXT_RECEIVE = numbers("nextSequenceRecv/");
  public static final StoreMap<Long> NEXT_ACK = numbers("nextSequenceAck/");

  // These three are by a packet's key.
  public static final StoreMap<Bytes> COMMITMENTS = plain("commitments/");
  public static final StoreMap<Bytes> RECEIPTS = plain("receipts/");
  public static final StoreMap<Bytes> ACKS = plain("acks/");

  /** The states of a client lie among its other keys, so its id is listed here too. */
  static final StoreMap<Boolean> CLIENT_IDS = StoreMap.of(KEY, "clientIds/", Boolean.class);

  private static final StoreMap<Any> CLIENTS =
      StoreMap.ofProto(KEY, "clients/", Any.getDefaultInstance());

  /** The block in which this chain came to know a consensus state. */
  private static final StoreMap<BlockTime> ARRIVALS =
      StoreMap.of(KEY, "arrivals/", BlockTime.class);

  /** By client, the height at which it was last recovered. */
  static final StoreMap<IbcHeight> RECOVERIES =
      new StoreMap<>(KEY, Bytes.of("recoveries/"), IbcHeight::id, IbcHeight::fromId);

  private static final StoreMap<Boolean> USERS = StoreMap.of(KEY, "users/", Boolean.class);
  private static final StoreMap<Long> COUNTS = numbers("count/");

  static final StoreDump DUMP =
      new StoreDump(
          KEY,
          List.of(
              CONNECTIONS,
              CHANNELS,
              NEXT_SEND,
              NEXT_RECEIVE,
              NEXT_ACK,
              COMMITMENTS,
              RECEIPTS,
              ACKS,
              CLIENT_IDS,
              CLIENTS,
              ARRIVALS,
              RECOVERIES,
              USERS,
              COUNTS));

  private IbcStore() {}

  public static Item<Any> clientState(String client) {
    return new Item<>(CLIENTS.under(Bytes.of(Identifier.CLIENT.check(client) + "/clientState")));
  }

  public static Item<Any> consensusState(String client, IbcHeight height) {
    return new Item<>(CLIENTS.under(Bytes.of(client + "/consensusStates/" + height)));
  }

  /** By {@link IbcHeight#id}, for each consensus state that the client has. */
  static StoreMap<BlockTime> arrivals(String client) {
    return ARRIVALS.under(Bytes.of(client + "/"));
  }

  /** The ids of a client's connections, or the keys of a connection's channels. */
  static StoreMap<Boolean> usersOf(String id) {
    return USERS.under(Bytes.of(id + "/"));
  }

  /** Gives out {@code KIND-0}, then {@code KIND-1}, and so on. */
  static String newId(State state, String kind) {
    long count = COUNTS.find(state, Bytes.of(kind)).orElse(0L);
    COUNTS.put(state, Bytes.of(kind), count + 1);
    return kind + "-" + count;
  }

  private static StoreMap<Long> numbers(String prefix) {
    return new StoreMap<>(
        KEY, Bytes.of(prefix), StoreMap::id, bytes -> Longs.fromByteArray(bytes.array()));
  }

  private static StoreMap<Bytes> plain(String prefix) {
    return new StoreMap<>(KEY, Bytes.of(prefix), bytes -> bytes, bytes -> bytes);
  }
}
