package org.vatchain.node.flood;

import com.google.protobuf.ByteString;
import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.abci.ResponseQuery;

/** Each way into one node. A request's result is "served", or the words of its refusal. */
final class Doors implements AutoCloseable {
  static final String SERVED = "served";
  static final String BUSY = "the node is busy";

  private static final MethodDescriptor.Marshaller<ByteString> RAW =
      new MethodDescriptor.Marshaller<>() {
        @Override
        public InputStream stream(ByteString message) {
          return message.newInput();
        }

        @Override
        public ByteString parse(InputStream message) {
          try {
            return ByteString.readFrom(message);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }
      };

  private enum Manner {
    PLAIN,
    GZIPPED,
    NEVER_ENDS,
    NEVER_READS
  }

  private final SmallNode node;
  private final ManagedChannel channel;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  Doors(SmallNode node) {
    this.node = node;
    channel =
        NettyChannelBuilder.forAddress(node.grpc().getHost(), node.grpc().getPort())
            .flowControlWindow(1 << 16)
            .usePlaintext()
            .disableRetry()
            .maxInboundMessageSize(Integer.MAX_VALUE)
            .build();
  }

  String grpc(String method, ByteString request) {
    return start(method, request).join();
  }

  String gzipped(String method, ByteString request) {
    return call(method, request, Manner.GZIPPED).join();
  }

  CompletableFuture<String> start(String method, ByteString request) {
    return call(method, request, Manner.PLAIN);
  }

  /** Sends a request and never ends the call, so that the node must hold the request. */
  CompletableFuture<String> leaveOpen(String method, ByteString request) {
    return call(method, request, Manner.NEVER_ENDS);
  }

  /** Never reads, so that the node must hold the answer. */
  CompletableFuture<String> ignoreAnswer(String method, ByteString request) {
    return call(method, request, Manner.NEVER_READS);
  }

  private CompletableFuture<String> call(String method, ByteString request, Manner manner) {
    boolean ends = manner != Manner.NEVER_ENDS;
    CompletableFuture<String> result = new CompletableFuture<>();
    // The client holds back a unary request until its call ends.
    ClientCall<ByteString, ByteString> call =
        channel.newCall(
            MethodDescriptor.newBuilder(RAW, RAW)
                .setType(
                    ends
                        ? MethodDescriptor.MethodType.UNARY
                        : MethodDescriptor.MethodType.CLIENT_STREAMING)
                .setFullMethodName(method)
                .build(),
            manner == Manner.GZIPPED
                ? CallOptions.DEFAULT.withCompression("gzip")
                : CallOptions.DEFAULT);
    call.start(
        new ClientCall.Listener<>() {
          @Override
          public void onClose(Status status, Metadata trailers) {
            result.complete(
                status.isOk() ? SERVED : status.getCode() + ": " + status.getDescription());
          }
        },
        new Metadata());
    if (manner != Manner.NEVER_READS) {
      call.request(1);
    }
    call.sendMessage(request);
    if (ends) {
      call.halfClose();
    }
    return result;
  }

  String abciQuery(String path, ByteString data) {
    try (AbciClient abci = node.abci()) {
      ResponseQuery response = abci.query(path, data, 0, true);
      return response.getCode() == 0 ? SERVED : response.getLog();
    }
  }

  String checkTx(ByteString tx) {
    try (AbciClient abci = node.abci()) {
      ResponseCheckTx response = abci.check(tx);
      return response.getCode() == 0 ? SERVED : response.getLog();
    }
  }

  String get(String path) {
    return send(request(path).build());
  }

  String post(String path, byte[] body) {
    return send(
        request(path)
            .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))
            .build());
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://" + node.rest() + path));
  }

  private String send(HttpRequest request) {
    return http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
        .handle(
            (response, failure) ->
                failure != null
                    ? "hung up"
                    : response.statusCode() == 200 ? SERVED : response.body())
        .join();
  }
}
