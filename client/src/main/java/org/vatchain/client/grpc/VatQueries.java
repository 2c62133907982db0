package org.vatchain.client.grpc;

import com.google.common.primitives.Ints;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.proto.v1.Bundle;
import org.vatchain.proto.v1.QueryAppHashRequest;
import org.vatchain.proto.v1.QueryAppHashResponse;
import org.vatchain.proto.v1.QueryBundleRequest;
import org.vatchain.proto.v1.QueryBundlesRequest;
import org.vatchain.proto.v1.QueryCallRequest;
import org.vatchain.proto.v1.QueryCallResponse;
import org.vatchain.proto.v1.QueryConsoleRequest;
import org.vatchain.proto.v1.QueryConsoleResponse;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryOutcomeRequest;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.QueryParamsRequest;
import org.vatchain.proto.v1.QueryParamsResponse;
import org.vatchain.proto.v1.QueryStatusRequest;
import org.vatchain.proto.v1.QueryStatusResponse;
import org.vatchain.proto.v1.QueryValidatorsRequest;
import org.vatchain.proto.v1.QueryValidatorsResponse;
import org.vatchain.proto.v1.QueryVatRequest;
import org.vatchain.proto.v1.QueryVatResponse;
import org.vatchain.proto.v1.QueryVatsRequest;
import org.vatchain.proto.v1.Vat;

/** The {@code vatchain.v1.Query} service. Lists come whole, however many pages they take. */
public final class VatQueries {
  private final NodeClient node;

  VatQueries(NodeClient node) {
    this.node = node;
  }

  public QueryStatusResponse status() {
    return node.ask(QueryGrpc.getStatusMethod(), QueryStatusRequest.getDefaultInstance());
  }

  /** The status, of a node whose chain must be this one, if one is given. */
  public QueryStatusResponse requireChain(@Nullable String chainId) {
    QueryStatusResponse status = status();
    if (chainId != null && !chainId.equals(status.getChainId())) {
      throw new BadInput("that node's chain is " + status.getChainId() + ", not " + chainId);
    }
    return status;
  }

  /** The hashes after block {@code height}, or after the latest if that is 0. */
  public QueryAppHashResponse appHash(long height) {
    var request = QueryAppHashRequest.newBuilder().setHeight(height);
    var page = node.ask(QueryGrpc.getAppHashMethod(), request.build());
    QueryAppHashResponse.Builder all = page.toBuilder().clearPagination();
    while (!page.getPagination().getNextKey().isEmpty()) {
      request.setHeight(page.getHeight());
      request.getPaginationBuilder().setKey(page.getPagination().getNextKey());
      page = node.ask(QueryGrpc.getAppHashMethod(), request.build());
      all.addAllVats(page.getVatsList());
    }
    return all.build();
  }

  public List<Vat> all() {
    return node.askWhole(QueryGrpc.getVatsMethod(), QueryVatsRequest.getDefaultInstance())
        .getVatsList();
  }

  public Optional<Vat> find(String nameOrId) {
    var request = QueryVatRequest.newBuilder().setVat(nameOrId).build();
    return node.find(QueryGrpc.getVatMethod(), request).map(QueryVatResponse::getVat);
  }

  public Vat get(String nameOrId) {
    return find(nameOrId)
        .orElseThrow(() -> new BadInput("there is no vat " + Text.quote(nameOrId)));
  }

  /** Runs a published method on a copy of its vat. A rejection is an answer, and is not thrown. */
  public QueryCallResponse call(QueryCallRequest request) {
    return node.ask(QueryGrpc.getCallMethod(), request);
  }

  /** Nothing if that message queued no action, is in no block yet, or was settled long ago. */
  public Optional<QueryOutcomeResponse> outcome(
      String txHash, int messageIndex, int... dispatched) {
    var request = QueryOutcomeRequest.newBuilder().setTxHash(txHash).setMsgIndex(messageIndex);
    return node.find(
        QueryGrpc.getOutcomeMethod(), request.addAllDispatched(Ints.asList(dispatched)).build());
  }

  public List<Bundle> bundles() {
    return node.askWhole(QueryGrpc.getBundlesMethod(), QueryBundlesRequest.getDefaultInstance())
        .getBundlesList();
  }

  public boolean isInstalled(String bundleId) {
    var request = QueryBundleRequest.newBuilder().setId(bundleId).build();
    return node.find(QueryGrpc.getBundleMethod(), request).isPresent();
  }

  public QueryParamsResponse params() {
    return node.ask(QueryGrpc.getParamsMethod(), QueryParamsRequest.getDefaultInstance());
  }

  public List<QueryValidatorsResponse.Validator> validators() {
    return node.ask(QueryGrpc.getValidatorsMethod(), QueryValidatorsRequest.getDefaultInstance())
        .getValidatorsList();
  }

  /** The lines after sequence number {@code after}: of one vat or, if that is empty, of all. */
  public List<QueryConsoleResponse.Line> console(String vat, long after) {
    var request = QueryConsoleRequest.newBuilder().setVat(vat).setAfter(after).build();
    return node.ask(QueryGrpc.getConsoleMethod(), request).getLinesList();
  }

  /** The console's lines that give an error with its place, which every node tells. */
  public List<QueryConsoleResponse.Line> errors(String vat, long after) {
    var request = QueryConsoleRequest.newBuilder().setVat(vat).setAfter(after).build();
    return node.ask(QueryGrpc.getErrorsMethod(), request).getLinesList();
  }
}
