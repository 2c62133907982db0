package org.vatchain.app.snapshot;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.store.Head;
import org.vatchain.cdp.store.Track;

/** Divides an artifact into the records that a forger could change one at a time. */
final class Records {
  private Records() {}

  /** Each keeps its length, so joining them gives the artifact back. */
  static List<Bytes> of(Offer.Artifact artifact) {
    ByteBuffer in = ByteBuffer.wrap(artifact.content().array());
    List<Bytes> records = new ArrayList<>();
    if (artifact.name().equals(Part.HOST)) {
      while (in.hasRemaining()) {
        records.add(framed(in));
      }
      return records;
    }
    records.add(framed(in));
    List<Track> tracks = Codec.of(Head.class).decode(records.get(0).skip(Integer.BYTES)).tracks();
    for (int index = 0; index < tracks.size(); index++) {
      Track track = tracks.get(index);
      long end = in.position() + track.checkpointBytes();
      while (in.position() < end) {
        // A base is keys and values; any other checkpoint is a heap.
        records.add(
            index == 0 ? framed(in).concat(framed(in)) : take(in, (int) track.checkpointBytes()));
      }
      for (long entry = track.start().entries(); entry < track.end().entries(); entry++) {
        records.add(framed(in));
      }
    }
    return records;
  }

  static Bytes join(List<Bytes> records) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    records.forEach(record -> out.writeBytes(record.array()));
    return Bytes.wrap(out.toByteArray());
  }

  private static Bytes framed(ByteBuffer in) {
    return take(in, Integer.BYTES + in.getInt(in.position()));
  }

  private static Bytes take(ByteBuffer in, int size) {
    byte[] bytes = new byte[size];
    in.get(bytes);
    return Bytes.wrap(bytes);
  }
}
