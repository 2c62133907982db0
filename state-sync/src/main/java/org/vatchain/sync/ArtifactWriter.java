package org.vatchain.sync;

import com.google.common.io.CountingOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.store.Content;

/** Cuts artifacts into chunks as they are written, and holds one chunk at a time. */
public final class ArtifactWriter {
  /** Writes all the artifacts of a snapshot, in order. */
  public interface Source {
    void writeTo(ArtifactWriter artifacts) throws IOException;
  }

  private final OutputStream out;
  private final List<Manifest.Artifact> artifacts = new ArrayList<>();
  private final List<Manifest.Chunk> chunks = new ArrayList<>();
  private final byte[] content = new byte[Compression.CONTENT_BYTES];
  private int filled;

  /** The chunks go to {@code out}, end to end. */
  ArtifactWriter(OutputStream out) {
    this.out = out;
  }

  public void add(String name, Content artifact) throws IOException {
    CountingOutputStream counted = new CountingOutputStream(new Cutter());
    artifact.writeTo(counted);
    artifacts.add(new Manifest.Artifact(name, counted.getCount()));
  }

  Manifest finish(int format, long height, Hash appHash) throws IOException {
    if (filled > 0) {
      emit(Arrays.copyOf(content, filled));
    }
    return new Manifest(format, height, appHash, List.copyOf(artifacts), List.copyOf(chunks));
  }

  private void emit(byte[] part) throws IOException {
    byte[] chunk = Compression.compress(part);
    out.write(chunk);
    chunks.add(Manifest.Chunk.of(chunk));
    filled = 0;
  }

  private final class Cutter extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      for (int done = 0; done < length; ) {
        int count = Math.min(length - done, content.length - filled);
        System.arraycopy(bytes, offset + done, content, filled, count);
        filled += count;
        done += count;
        if (filled == content.length) {
          emit(content);
        }
      }
    }
  }
}
