package org.vatchain.client.grpc;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ChannelCredentials;
import io.grpc.ClientInterceptor;
import io.grpc.ClientInterceptors;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.vatchain.app.net.DroppedTx;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Text;
import org.vatchain.proto.base.PageRequest;
import org.vatchain.proto.base.PageResponse;

/**
 * A connection to one node's gRPC. A request that the node refuses is {@link BadInput}, in the
 * node's words, and a node that does not answer is a {@link LocalFault}.
 */
public final class NodeClient implements AutoCloseable {
  private static final Duration DEADLINE = Duration.ofSeconds(30);
  private static final String PAGINATION = "pagination";
  private static final int RESPONSE_BYTES_MAX = 64 << 20;
  private static final Metadata.Key<String> HEIGHT =
      Metadata.Key.of("x-cosmos-block-height", Metadata.ASCII_STRING_MARSHALLER);

  private final HostAndPort address;
  private final ManagedChannel connection;
  private final Channel channel;

  private NodeClient(HostAndPort address, ManagedChannel connection, Channel channel) {
    this.address = address;
    this.connection = connection;
    this.channel = channel;
  }

  public static NodeClient connect(HostAndPort address) {
    return connect(address, InsecureChannelCredentials.create());
  }

  /** Connects over TLS, and trusts the certificates that the Java runtime does. */
  public static NodeClient connectSecurely(HostAndPort address) {
    return connect(address, TlsChannelCredentials.create());
  }

  private static NodeClient connect(HostAndPort address, ChannelCredentials credentials) {
    ManagedChannel connection =
        NettyChannelBuilder.forAddress(address.getHost(), address.getPort(), credentials)
            .maxInboundMessageSize(RESPONSE_BYTES_MAX)
            .build();
    return new NodeClient(address, connection, connection);
  }

  /** Where a server that listens on {@code bound} is reached from its own machine. */
  public static HostAndPort reachable(HostAndPort bound) {
    boolean everywhere = bound.getHost().equals("0.0.0.0") || bound.getHost().equals("::");
    return everywhere ? HostAndPort.fromParts("127.0.0.1", bound.getPort()) : bound;
  }

  /** The same connection, asking about the state after block {@code height}. 0 is the latest. */
  public NodeClient at(long height) {
    Metadata headers = new Metadata();
    headers.put(HEIGHT, Long.toString(height));
    ClientInterceptor attach = MetadataUtils.newAttachHeadersInterceptor(headers);
    return new NodeClient(address, connection, ClientInterceptors.intercept(connection, attach));
  }

  /** Whether the node is at a loopback address. */
  public boolean isLocal() {
    String host = address.getHost();
    return host.equals("localhost")
        || (InetAddresses.isInetAddress(host) && InetAddresses.forString(host).isLoopbackAddress());
  }

  public VatQueries vats() {
    return new VatQueries(this);
  }

  public CosmosQueries cosmos() {
    return new CosmosQueries(this);
  }

  @Override
  public void close() {
    connection.shutdownNow();
  }

  public <Q, R> R ask(MethodDescriptor<Q, R> method, Q request) {
    try {
      return call(method, request);
    } catch (StatusRuntimeException e) {
      throw explain(e);
    }
  }

  /** As {@link #ask}. If the answer comes in pages, their lists are joined. */
  @SuppressWarnings("unchecked") // A message's builder gives its own type.
  public <Q extends Message, R extends Message> R askWhole(
      MethodDescriptor<Q, R> method, Q request) {
    R page = ask(method, request);
    FieldDescriptor asked = pagingOf(request);
    if (asked == null) {
      return page;
    }
    PageRequest.Builder next = ((PageRequest) request.getField(asked)).toBuilder();
    Message.Builder whole = page.toBuilder();
    while (!keyAfter(page).isEmpty()) {
      next.setKey(keyAfter(page));
      page = ask(method, (Q) request.toBuilder().setField(asked, next.build()).build());
      whole.mergeFrom(page);
    }
    return (R) whole.clearField(pagingOf(page)).build();
  }

  /** As {@link #ask}, for something that may not exist. */
  <Q, R> Optional<R> find(MethodDescriptor<Q, R> method, Q request) {
    try {
      return Optional.of(call(method, request));
    } catch (StatusRuntimeException e) {
      if (e.getStatus().getCode() == Status.Code.NOT_FOUND && !DroppedTx.caused(e)) {
        return Optional.empty();
      }
      throw explain(e);
    }
  }

  private static ByteString keyAfter(Message page) {
    return ((PageResponse) page.getField(pagingOf(page))).getNextKey();
  }

  private static FieldDescriptor pagingOf(Message message) {
    return message.getDescriptorForType().findFieldByName(PAGINATION);
  }

  private <Q, R> R call(MethodDescriptor<Q, R> method, Q request) {
    return ClientCalls.blockingUnaryCall(
        channel, method, CallOptions.DEFAULT.withDeadlineAfter(DEADLINE), request);
  }

  private RuntimeException explain(StatusRuntimeException failure) {
    Status status = failure.getStatus();
    String reason = Objects.requireNonNullElse(status.getDescription(), status.getCode().name());
    if (Throwables.getCausalChain(failure).stream().anyMatch(SSLException.class::isInstance)) {
      return new LocalFault(
          "no TLS connection to "
              + address
              + " can be trusted: "
              + Text.escape(
                  Text.shorten(
                      String.valueOf(Throwables.getRootCause(failure).getMessage()), 100)));
    } else if (status.getCause() != null) {
      // The next call tries again at once, and does not sit out gRPC's growing back-off.
      connection.resetConnectBackoff();
      return new LocalFault("no node answers gRPC at " + address + "; is it running?");
    }
    return switch (status.getCode()) {
      case DEADLINE_EXCEEDED ->
          new LocalFault(
              "the node at " + address + " gave no answer in " + DEADLINE.toSeconds() + " s");
      case UNAVAILABLE, INTERNAL, CANCELLED ->
          new LocalFault("the node at " + address + " cannot answer: " + reason);
      default -> new BadInput(reason, failure);
    };
  }
}
