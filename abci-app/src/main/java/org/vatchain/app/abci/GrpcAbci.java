package org.vatchain.app.abci;

import com.google.common.collect.Ordering;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.net.GrpcListener;
import org.vatchain.app.net.Listener;
import org.vatchain.cdp.Daemons;
import org.vatchain.proto.abci.ABCIGrpc;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.Request;
import org.vatchain.proto.abci.Response;
import org.vatchain.proto.abci.ResponseFinalizeBlock;

/** ABCI over gRPC. Each method is one variant of the socket's request and response. */
public final class GrpcAbci {
  /** What CometBFT accepts. A larger answer to FinalizeBlock would halt it. */
  private static final int RESPONSE_BYTES_MAX = 4 << 20;

  private static final Logger LOG = LoggerFactory.getLogger(GrpcAbci.class);

  private GrpcAbci() {}

  public static Listener listen(Application application, InetSocketAddress address)
      throws IOException {

    ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("abci"));
    return new GrpcListener(
        NettyServerBuilder.forAddress(address)
            .maxInboundMessageSize(SocketServer.REQUEST_BYTES_MAX)
            .addService(service(application))
            .executor(threads),
        threads);
  }

  @SuppressWarnings("unchecked") // A generated service takes and gives messages.
  private static ServerServiceDefinition service(Application application) {
    ServerServiceDefinition.Builder service =
        ServerServiceDefinition.builder(ABCIGrpc.getServiceDescriptor());
    for (MethodDescriptor<?, ?> method : ABCIGrpc.getServiceDescriptor().getMethods()) {
      service.addMethod(
          (MethodDescriptor<Message, Message>) method,
          ServerCalls.asyncUnaryCall(
              (request, replies) -> {
                try {
                  replies.onNext(answer(application, request));
                  replies.onCompleted();
                } catch (StatusRuntimeException e) {
                  replies.onError(e);
                }
              }));
    }
    return service.build();
  }

  private static Message answer(Application application, Message inner) {
    FieldDescriptor variant =
        Request.getDescriptor().getFields().stream()
            .filter(field -> field.getMessageType().equals(inner.getDescriptorForType()))
            .findFirst()
            .orElseThrow();
    Response response = application.answer(Request.newBuilder().setField(variant, inner).build());
    if (response.hasException()) {
      throw Status.INTERNAL
          .withDescription(response.getException().getError())
          .asRuntimeException();
    }
    return response.hasFinalizeBlock()
        ? fit(response.getFinalizeBlock())
        : (Message) response.getAllFields().values().iterator().next();
  }

  /**
   * Drops events and logs, which are not hashed, until the rest fits. The block's own go first,
   * from the largest down, so that one vat's bulky events do not take all others with them.
   */
  private static ResponseFinalizeBlock fit(ResponseFinalizeBlock whole) {
    if (whole.getSerializedSize() <= RESPONSE_BYTES_MAX) {
      return whole;
    }
    ResponseFinalizeBlock.Builder fitted = whole.toBuilder().clearEvents();
    fitted.addAllEvents(
        smallest(
            whole.getEventsList(), RESPONSE_BYTES_MAX - (long) fitted.build().getSerializedSize()));
    long excess = fitted.build().getSerializedSize() - (long) RESPONSE_BYTES_MAX;
    int index = whole.getTxResultsCount();
    while (excess > 0 && index > 0) {
      ExecTxResult result = whole.getTxResults(--index);
      ExecTxResult bare = result.toBuilder().clearEvents().clearLog().build();
      excess -= result.getSerializedSize() - bare.getSerializedSize();
      fitted.setTxResults(index, bare);
    }
    LOG.warn(
        "gRPC cannot carry {} of this block's events and those of its last {} transactions; the socket transport can",
        whole.getEventsCount() - fitted.getEventsCount(),
        whole.getTxResultsCount() - index);
    return fitted.build();
  }

  /** As many of the events as have room, in their order. */
  private static List<Event> smallest(List<Event> events, long room) {
    long left = room;
    for (Event event : Ordering.natural().onResultOf(Event::getSerializedSize).sortedCopy(events)) {
      left -=
          CodedOutputStream.computeMessageSize(ResponseFinalizeBlock.EVENTS_FIELD_NUMBER, event);
      if (left < 0) {
        return events.stream()
            .filter(each -> each.getSerializedSize() < event.getSerializedSize())
            .toList();
      }
    }
    return events;
  }
}
