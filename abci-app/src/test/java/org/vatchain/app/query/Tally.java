package org.vatchain.app.query;

import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;

import com.google.common.base.Suppliers;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Message;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.testing.TestChain;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.tx.ServiceGrpc;
import org.vatchain.proto.tx.SimulateRequest;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.QueryCallRequest;
import org.vatchain.proto.v1.QueryCallResponse;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** A chain with a JavaScript vat, and a client that reads it over gRPC. */
final class Tally implements AutoCloseable {
  static final String NAME = "tally";
  static final Supplier<Bundle> BUNDLE =
      Suppliers.memoize(() -> Bundler.bundle(List.of(Path.of("src/test/js/tally.js"))).get(0));

  final TestChain chain;
  final ManagedChannel channel;

  Tally(Path directory, AppConfig config, Bundle bundle) {
    chain =
        TestChain.start(
            directory, config, TestChain.withParams("{\"delivery_computrons_max\": 30000000}"));
    chain.fulfil(
        AUTHORITY,
        MsgInstallBundle.newBuilder()
            .setSubmitter(AUTHORITY.address().toByteString())
            .setBundle(bundle.json().text())
            .build());
    deploy(NAME, bundle);
    HostAndPort address = chain.node().address(AppConfig.GRPC_ADDRESS);
    channel =
        ManagedChannelBuilder.forAddress(address.getHost(), address.getPort())
            .usePlaintext()
            .build();
  }

  static MsgCall call(String method, String args) {
    return TestChain.call(ALICE, method, args).setVat(NAME).build();
  }

  static QueryCallRequest.Builder request(String method, String args) {
    return QueryCallRequest.newBuilder().setVat(NAME).setMethod(method).setArgs(args);
  }

  void deploy(String name, Bundle bundle) {
    chain.fulfil(
        AUTHORITY,
        MsgDeploy.newBuilder()
            .setSender(AUTHORITY.address().toString())
            .setName(name)
            .setBundleId(bundle.id())
            .build());
  }

  @CanIgnoreReturnValue
  QueryCallResponse read(QueryCallRequest.Builder request) {
    return QueryGrpc.newBlockingStub(channel).call(request.build());
  }

  @CanIgnoreReturnValue
  String read(String method, String args) {
    return read(request(method, args)).getResult();
  }

  String readAt(long height) {
    return chain
        .abci()
        .query(QueryGrpc.getCallMethod(), request("read", "").build(), height)
        .getResult();
  }

  /** Gives the gas that is quoted. */
  @CanIgnoreReturnValue
  long simulate(Message... messages) {
    SimulateRequest request =
        SimulateRequest.newBuilder().setTxBytes(chain.sign(ALICE, messages)).build();
    return ServiceGrpc.newBlockingStub(channel).simulate(request).getGasInfo().getGasUsed();
  }

  @Override
  public void close() {
    channel.shutdownNow();
    chain.close();
  }
}
