package org.vatchain.app.testing;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.Iterables;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.stub.ClientCalls;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.config.Transport;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.abci.ABCIGrpc;
import org.vatchain.proto.abci.Request;
import org.vatchain.proto.abci.RequestCheckTx;
import org.vatchain.proto.abci.RequestCommit;
import org.vatchain.proto.abci.RequestFlush;
import org.vatchain.proto.abci.RequestInfo;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.RequestPrepareProposal;
import org.vatchain.proto.abci.RequestProcessProposal;
import org.vatchain.proto.abci.RequestQuery;
import org.vatchain.proto.abci.Response;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.abci.ResponseCommit;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ResponseInfo;
import org.vatchain.proto.abci.ResponseInitChain;
import org.vatchain.proto.abci.ResponsePrepareProposal;
import org.vatchain.proto.abci.ResponseProcessProposal;
import org.vatchain.proto.abci.ResponseQuery;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.auth.QueryAccountRequest;
import org.vatchain.proto.auth.QueryAccountResponse;
import org.vatchain.proto.bank.QueryAllBalancesRequest;
import org.vatchain.proto.vstorage.QueryChildrenRequest;

/** Speaks ABCI as CometBFT does, over either transport. For one thread at a time. */
public abstract class AbciClient implements AutoCloseable {
  public static AbciClient connect(Transport transport, HostAndPort address) {
    return transport == Transport.SOCKET ? new OverSocket(address) : new OverGrpc(address);
  }

  /** Sends any variant of a request. If the application fails, this throws its words. */
  @CanIgnoreReturnValue
  public abstract Message call(Message request);

  @Override
  public abstract void close();

  public ResponseInfo info() {
    return (ResponseInfo) call(RequestInfo.newBuilder().setVersion("0.38.27").build());
  }

  @CanIgnoreReturnValue
  public ResponseInitChain initChain(RequestInitChain request) {
    return (ResponseInitChain) call(request);
  }

  public ResponseCheckTx check(ByteString tx) {
    return (ResponseCheckTx) call(RequestCheckTx.newBuilder().setTx(tx).build());
  }

  public ResponseCheckTx recheck(ByteString tx) {
    return (ResponseCheckTx)
        call(RequestCheckTx.newBuilder().setTx(tx).setType(RequestCheckTx.Type.RECHECK).build());
  }

  public List<ByteString> prepare(List<ByteString> txs, long bytesMax) {
    Message request =
        RequestPrepareProposal.newBuilder().addAllTxs(txs).setMaxTxBytes(bytesMax).build();
    return ((ResponsePrepareProposal) call(request)).getTxsList();
  }

  public boolean accepts(List<ByteString> txs) {
    Message response = call(RequestProcessProposal.newBuilder().addAllTxs(txs).build());
    return ((ResponseProcessProposal) response).getStatus()
        == ResponseProcessProposal.Status.ACCEPT;
  }

  @CanIgnoreReturnValue
  public ResponseFinalizeBlock finalizeBlock(long height, List<ByteString> txs) {
    return (ResponseFinalizeBlock) call(TestChain.blockAt(height, txs));
  }

  @CanIgnoreReturnValue
  public ResponseCommit commit() {
    return (ResponseCommit) call(RequestCommit.getDefaultInstance());
  }

  /** Finalizes and commits the next block. */
  @CanIgnoreReturnValue
  public ResponseFinalizeBlock block(List<ByteString> txs) {
    ResponseFinalizeBlock response = finalizeBlock(info().getLastBlockHeight() + 1, txs);
    commit();
    return response;
  }

  public ResponseQuery query(String path, ByteString data, long height, boolean prove) {
    return (ResponseQuery)
        call(
            RequestQuery.newBuilder()
                .setPath(path)
                .setData(data)
                .setHeight(height)
                .setProve(prove)
                .build());
  }

  /** Makes a query that must succeed. */
  public <Q extends Message, A> A query(MethodDescriptor<Q, A> method, Q request, long height) {
    ResponseQuery response =
        query("/" + method.getFullMethodName(), request.toByteString(), height, false);
    checkState(response.getCode() == 0, "code %s: %s", response.getCode(), response.getLog());
    return method.parseResponse(response.getValue().newInput());
  }

  public Optional<BaseAccount> account(Address address) {
    ByteString request =
        QueryAccountRequest.newBuilder().setAddress(address.toString()).build().toByteString();
    ResponseQuery response = query("/cosmos.auth.v1beta1.Query/Account", request, 0, false);
    if (response.getCode() == 22 && response.getLog().startsWith("rpc error: code = NotFound")) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          QueryAccountResponse.parseFrom(response.getValue())
              .getAccount()
              .unpack(BaseAccount.class));
    } catch (InvalidProtocolBufferException e) {
      throw new AssertionError(response.getLog(), e);
    }
  }

  public List<String> storageChildren(String path) {
    return query(
            org.vatchain.proto.vstorage.QueryGrpc.getChildrenMethod(),
            QueryChildrenRequest.newBuilder().setPath(path).build(),
            0)
        .getChildrenList();
  }

  public Coins balances(Address address) {
    QueryAllBalancesRequest request =
        QueryAllBalancesRequest.newBuilder().setAddress(address.toString()).build();
    return Coins.fromProto(
        query(org.vatchain.proto.bank.QueryGrpc.getAllBalancesMethod(), request, 0)
            .getBalancesList());
  }

  /** Wraps a variant as the socket carries it. */
  public static Request wrap(Message variant) {
    FieldDescriptor field =
        Request.getDescriptor().getFields().stream()
            .filter(each -> each.getMessageType().equals(variant.getDescriptorForType()))
            .findFirst()
            .orElseThrow();
    return Request.newBuilder().setField(field, variant).build();
  }

  private static final class OverSocket extends AbciClient {
    private final Socket socket;
    private final InputStream in;
    private final OutputStream out;

    OverSocket(HostAndPort address) {
      try {
        socket = new Socket(address.getHost(), address.getPort());
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream());
        out = new BufferedOutputStream(socket.getOutputStream());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public Message call(Message request) {
      try {
        wrap(request).writeDelimitedTo(out);
        wrap(RequestFlush.getDefaultInstance()).writeDelimitedTo(out);
        out.flush();
        Response response = Response.parseDelimitedFrom(in);
        checkState(!response.hasException(), "%s", response.getException().getError());
        checkState(Response.parseDelimitedFrom(in).hasFlush());
        return (Message) Iterables.getOnlyElement(response.getAllFields().values());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    @Override
    public void close() {
      try {
        socket.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Like CometBFT, it takes no response over 4 MiB. */
  private static final class OverGrpc extends AbciClient {
    private final ManagedChannel channel;

    OverGrpc(HostAndPort address) {
      channel =
          ManagedChannelBuilder.forAddress(address.getHost(), address.getPort())
              .usePlaintext()
              .build();
    }

    @Override
    @SuppressWarnings("unchecked") // The method is found by the request's type.
    public Message call(Message request) {
      String name = request.getDescriptorForType().getName().substring("Request".length());
      MethodDescriptor<?, ?> method =
          ABCIGrpc.getServiceDescriptor().getMethods().stream()
              .filter(each -> name.equals(each.getBareMethodName()))
              .findFirst()
              .orElseThrow();
      return ClientCalls.blockingUnaryCall(
          channel, (MethodDescriptor<Message, Message>) method, CallOptions.DEFAULT, request);
    }

    @Override
    public void close() {
      channel.shutdownNow();
    }
  }
}
