package org.vatchain.remote.link;

import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.codec.Tag;
import org.vatchain.remote.tasks.Answer;
import org.vatchain.remote.tasks.Call;
import org.vatchain.worker.protocol.Trial;
import org.vatchain.worker.protocol.VatId;

/**
 * The gRPC service of a worker. Its messages are records in their canonical encoding. The two ends
 * are of one build, which {@link #IDENTIFY} checks, so only that call must never change.
 */
final class WorkerService {
  static final String SERVICE = "vatchain.worker.v1.Host";

  /** Far above the largest step or bundle. */
  static final int MESSAGE_BYTES_MAX = 256 << 20;

  /** What one side may send unacknowledged. Left to tune it, gRPC pings after every frame. */
  static final int WINDOW_BYTES = 8 << 20;

  /** Of a piece of an archive. */
  static final int PIECE_BYTES = 1 << 20;

  /** Each side pings after this much silence, and gives up the connection after as much again. */
  static final long KEEPALIVE_SECONDS = 10;

  /** Asks who a worker is, and whether it would serve the caller. It changes nothing. */
  static final MethodDescriptor<NodeRun, Identity> IDENTIFY =
      method("Identify", MethodDescriptor.MethodType.UNARY, NodeRun.class, Identity.class);

  /** Begins with {@link Hello} and {@link Welcome}. Its orderly end closes the session. */
  static final MethodDescriptor<Frame, Frame> CONNECT =
      method("Connect", MethodDescriptor.MethodType.BIDI_STREAMING, Frame.class, Frame.class);

  /** Streams an archive beside the session, so that no step queues behind it. */
  static final MethodDescriptor<ArchiveName, Bytes> EXPORT =
      method(
          "Export", MethodDescriptor.MethodType.SERVER_STREAMING, ArchiveName.class, Bytes.class);

  /** Runs a trial beside the session, whose threads and order it has no part in. */
  static final MethodDescriptor<Try, Tried> TRY =
      method("Try", MethodDescriptor.MethodType.UNARY, Try.class, Tried.class);

  record Identity(String worker) {}

  record Try(String node, Trial trial) {}

  record Tried(List<Trial.Output> outputs) {}

  record ArchiveName(String node, VatId vat, long step, Hash hash) {}

  record Frame(List<Item> items) {}

  sealed interface Item {
    /** About how many bytes it adds to a frame. */
    default int weight() {
      return 0;
    }
  }

  /** Opens or resumes a session with the worker that has this id. */
  @Tag(1)
  record Hello(NodeRun caller, String worker) implements Item {}

  /** A session other than the caller's last one has a new executor, and no open vat. */
  @Tag(2)
  record Welcome(String session, int concurrency) implements Item {}

  @Tag(3)
  record Ask(Call call) implements Item {
    @Override
    public int weight() {
      return call instanceof Call.Submit submit ? submit.submission().task().size() : 0;
    }
  }

  @Tag(4)
  record Tell(Answer answer) implements Item {
    @Override
    public int weight() {
      Bytes result = answer.reply().result();
      return result == null ? 0 : result.size();
    }
  }

  /** The worker asks for a bundle, which a step names only by its hash. */
  @Tag(5)
  record Want(Hash content) implements Item {}

  /** That bundle, unless the node lacks it. */
  @Tag(6)
  record Give(Hash content, @Nullable Bytes bundle) implements Item {
    @Override
    public int weight() {
      return bundle == null ? 0 : bundle.size();
    }
  }

  private record Marshaller<T>(Codec<T> codec) implements MethodDescriptor.Marshaller<T> {
    @Override
    public InputStream stream(T value) {
      return new ByteArrayInputStream(codec.encode(value).array());
    }

    @Override
    public T parse(InputStream stream) {
      try {
        return codec.decodeUntrusted(Bytes.wrap(stream.readAllBytes()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private WorkerService() {}

  /** Ends a call for a reason that trying again would not mend. */
  static StatusRuntimeException refusal(String reason) {
    return Status.FAILED_PRECONDITION.withDescription(reason).asRuntimeException();
  }

  private static <Q, A> MethodDescriptor<Q, A> method(
      String name, MethodDescriptor.MethodType type, Class<Q> question, Class<A> answer) {
    return MethodDescriptor.newBuilder(
            new Marshaller<>(Codec.of(question)), new Marshaller<>(Codec.of(answer)))
        .setType(type)
        .setFullMethodName(MethodDescriptor.generateFullMethodName(SERVICE, name))
        .build();
  }
}
