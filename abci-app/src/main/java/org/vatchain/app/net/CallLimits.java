package org.vatchain.app.net;

import com.google.protobuf.ByteString;
import io.grpc.Context;
import io.grpc.ForwardingServerCall.SimpleForwardingServerCall;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.ServerStreamTracer;
import io.grpc.Status;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the gRPC calls in progress, and the bytes that they hold: a request's as they arrive, and
 * an answer's until the client has taken them. The server must run it on its transport's thread,
 * where nothing queues ahead of it, and must pass its messages as {@link ByteString}s.
 */
public final class CallLimits extends ServerStreamTracer.Factory implements ServerInterceptor {
  private static final int CALLS_MAX = 1024;
  private static final long REQUESTS_BYTES_MAX = 16 << 20;

  /** Only reflection streams. Its requests are names, and it parses them without counting. */
  private static final int STREAMED_REQUEST_BYTES_MAX = 1024;

  private static final Context.Key<Holdings> HOLDINGS = Context.key("holdings");

  private final Semaphore calls = new Semaphore(CALLS_MAX);
  private final ByteBudget requests = new ByteBudget(REQUESTS_BYTES_MAX);
  private final ByteBudget answers;

  public CallLimits(ByteBudget answers) {
    this.answers = answers;
  }

  @Override
  public ServerStreamTracer newServerStreamTracer(String method, Metadata headers) {
    return new Holdings();
  }

  @Override
  public <Q, A> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, A> call, Metadata headers, ServerCallHandler<Q, A> next) {
    Holdings holdings = HOLDINGS.get();
    if (!holdings.admitted) {
      call.close(Busy.with(CALLS_MAX + " calls"), new Metadata());
      return new ServerCall.Listener<>() {};
    }
    LimitedCall<Q, A> limited = new LimitedCall<>(call, holdings.answer);
    holdings.call = limited;
    return limited.guard(next.startCall(limited, headers));
  }

  /** What one call holds. Unlike an interceptor, it sees a message before all of it has come. */
  private final class Holdings extends ServerStreamTracer {
    private final boolean admitted = calls.tryAcquire();
    private final ByteBudget.Share request = requests.open();
    private final ByteBudget.Share answer = answers.open();
    private @Nullable LimitedCall<?, ?> call;

    @Override
    public Context filterContext(Context context) {
      return context.withValue(HOLDINGS, this);
    }

    @Override
    public void inboundWireSize(long bytes) {
      if (!request.grow(bytes) && call != null) {
        call.close(Busy.with("large requests"), new Metadata());
      }
    }

    @Override
    public void streamClosed(Status status) {
      request.close();
      answer.close();
      if (admitted) {
        calls.release();
      }
    }
  }

  /** A call that a limit may close while its handler goes on. */
  private static final class LimitedCall<Q, A> extends SimpleForwardingServerCall<Q, A> {
    private final ByteBudget.Share answer;
    private volatile boolean closed;

    LimitedCall(ServerCall<Q, A> call, ByteBudget.Share answer) {
      super(call);
      this.answer = answer;
    }

    @Override
    public void sendHeaders(Metadata headers) {
      if (!closed) {
        super.sendHeaders(headers);
      }
    }

    @Override
    public void sendMessage(A message) {
      if (!closed && answer.grow(((ByteString) message).size())) {
        super.sendMessage(message);
      } else {
        close(Busy.with("large answers"), new Metadata());
      }
    }

    @Override
    public void close(Status status, Metadata trailers) {
      if (!closed) {
        closed = true;
        super.close(status, trailers);
      }
    }

    ServerCall.Listener<Q> guard(ServerCall.Listener<Q> handler) {
      boolean streams = !getMethodDescriptor().getType().clientSendsOneMessage();
      return new SimpleForwardingServerCallListener<>(handler) {
        @Override
        public void onMessage(Q message) {
          if (streams && ((ByteString) message).size() > STREAMED_REQUEST_BYTES_MAX) {
            close(
                Status.INVALID_ARGUMENT.withDescription(
                    "the request is over " + STREAMED_REQUEST_BYTES_MAX + " bytes"),
                new Metadata());
          } else if (!closed) {
            super.onMessage(message);
          }
        }

        @Override
        public void onHalfClose() {
          if (!closed) {
            super.onHalfClose();
          }
        }
      };
    }
  }
}
