package org.vatchain.cdp.store;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.TrackSize;
import org.vatchain.cdp.codec.Codec;

/**
 * The whole state of a CDP after a step, by reference. Its hash is the CDP's hash, so that hashing
 * a step costs only that step's changes.
 *
 * @param tracks the base and deltas of the keys and values, then any of the CDP's own
 * @param cut where the next base stands among the deltas, from when it is due until it is adopted
 */
public record Head(long step, List<Track> tracks, @Nullable Mark cut) {
  /** The index of the track that holds the keys and values. */
  static final int DELTAS = 0;

  static final Codec<Head> CODEC = Codec.of(Head.class);
  static final Head EMPTY = new Head(0, List.of(Track.EMPTY), null);

  public Hash hash() {
    return hashOf(CODEC.encode(this));
  }

  /** A track that has never been written is empty. */
  public Track track(int index) {
    return index < tracks.size() ? tracks.get(index) : Track.EMPTY;
  }

  public List<TrackSize> sizes() {
    return tracks.stream()
        .map(track -> new TrackSize(track.checkpointBytes(), track.journalBytes()))
        .toList();
  }

  static Hash hashOf(Bytes encoded) {
    return Hash.tagged("vatchain/head/1", encoded.array());
  }

  Head with(int index, Track track) {
    Track[] changed = new Track[Math.max(tracks.size(), index + 1)];
    for (int i = 0; i < changed.length; i++) {
      changed[i] = i == index ? track : track(i);
    }
    return new Head(step, List.of(changed), cut);
  }

  Head withCut(@Nullable Mark newCut) {
    return new Head(step, tracks, newCut);
  }

  Head next() {
    return new Head(step + 1, tracks, cut);
  }
}
