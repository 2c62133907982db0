package org.vatchain.client.grpc;

import io.grpc.MethodDescriptor;
import io.grpc.Status;
import org.vatchain.cdp.BadInput;
import org.vatchain.proto.v1.DevGrpc;
import org.vatchain.proto.v1.DevResponse;
import org.vatchain.proto.v1.DevStateRequest;
import org.vatchain.proto.v1.DevTimeRequest;

/** The {@code vatchain.v1.Dev} service. */
public record DevClient(NodeClient node) {
  public DevResponse advanceTime(long seconds) {
    return ask(
        DevGrpc.getAdvanceTimeMethod(), DevTimeRequest.newBuilder().setSeconds(seconds).build());
  }

  public DevResponse save(String name) {
    return ask(DevGrpc.getSaveMethod(), DevStateRequest.newBuilder().setName(name).build());
  }

  public DevResponse restore(String name) {
    return ask(DevGrpc.getRestoreMethod(), DevStateRequest.newBuilder().setName(name).build());
  }

  private <Q> DevResponse ask(MethodDescriptor<Q, DevResponse> method, Q request) {
    try {
      return node.ask(method, request);
    } catch (BadInput refusal) {
      if (Status.fromThrowable(refusal).getCode() == Status.Code.UNIMPLEMENTED) {
        throw new BadInput("that node is no \"vatd dev\", and only those can do this", refusal);
      }
      throw refusal;
    }
  }
}
