package org.vatchain.modules.slashing;

import com.google.common.primitives.Longs;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;

/** The places in the window at which one key missed a block. Only chunks with a miss are stored. */
record MissedBlocks(StoreMap<Bytes> chunks) {
  private static final StoreMap<Bytes> ALL = StoreMap.of(Attendance.STORE, "missed/", Bytes.class);
  private static final int CHUNK_BITS = 1024;

  static MissedBlocks of(Address voter) {
    return new MissedBlocks(ALL.under(voter.lengthPrefixed()));
  }

  /** Says whether that changed anything. */
  @CanIgnoreReturnValue
  boolean set(State state, long place, boolean missed) {
    Bytes id = StoreMap.id(place / CHUNK_BITS);
    int bit = (int) (place % CHUNK_BITS);
    BitSet bits = BitSet.valueOf(chunks.find(state, id).orElse(Bytes.EMPTY).array());
    if (bits.get(bit) == missed) {
      return false;
    }
    bits.flip(bit);
    if (bits.isEmpty()) {
      chunks.remove(state, id);
    } else {
      chunks.put(state, id, Bytes.wrap(bits.toByteArray()));
    }
    return true;
  }

  List<Long> places(StateView state) {
    List<Long> places = new ArrayList<>();
    for (Bytes id : chunks.allIds(state)) {
      long first = Longs.fromByteArray(id.array()) * CHUNK_BITS;
      BitSet.valueOf(chunks.get(state, id).array()).stream()
          .forEach(bit -> places.add(first + bit));
    }
    return places;
  }

  void clear(State state) {
    chunks.allIds(state).forEach(id -> chunks.remove(state, id));
  }
}
