package org.vatchain.sync;

import com.google.common.io.ByteStreams;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.InputStream;
import java.util.Iterator;
import java.util.List;
import org.vatchain.cdp.BadInput;

/** Gives out a snapshot's artifacts, which must be exactly those that are asked for, in order. */
public final class ArtifactReader {
  /** Reads all the artifacts of a snapshot. It throws {@link BadInput} to refuse them. */
  public interface Sink {
    void readFrom(ArtifactReader artifacts) throws IOException;
  }

  /**
   * Reads one artifact, to its end.
   *
   * @param <T> what it makes of it
   */
  public interface Parser<T> {
    T parse(InputStream artifact) throws IOException;
  }

  private final Iterator<Manifest.Artifact> listed;
  private final InputStream content;

  ArtifactReader(List<Manifest.Artifact> listed, InputStream content) {
    this.listed = listed.iterator();
    this.content = content;
  }

  @CanIgnoreReturnValue
  public <T> T read(String name, Parser<T> parser) throws IOException {
    if (!listed.hasNext()) {
      throw new BadInput("the snapshot lacks " + name);
    }
    Manifest.Artifact artifact = listed.next();
    if (!artifact.name().equals(name)) {
      throw new BadInput("the snapshot has " + artifact.name() + " where " + name + " is due");
    }
    InputStream in = ByteStreams.limit(content, artifact.size());
    try {
      T parsed = parser.parse(in);
      if (in.read() >= 0) {
        throw new BadInput("it goes on after its end");
      }
      return parsed;
    } catch (BadInput e) {
      throw new BadInput(name + ": " + e.getMessage(), e);
    }
  }

  void expectEnd() {
    if (listed.hasNext()) {
      throw new BadInput("the snapshot has " + listed.next().name() + ", and the state does not");
    }
  }
}
