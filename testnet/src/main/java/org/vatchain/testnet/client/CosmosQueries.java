package org.vatchain.testnet.client;

import static org.vatchain.app.proto.auth.QueryGrpc.getAccountInfoMethod;
import static org.vatchain.app.proto.bank.QueryGrpc.getAllBalancesMethod;
import static org.vatchain.app.proto.bank.QueryGrpc.getTotalSupplyMethod;
import static org.vatchain.app.proto.blocks.ServiceGrpc.getABCIQueryMethod;
import static org.vatchain.app.proto.blocks.ServiceGrpc.getGetBlockByHeightMethod;
import static org.vatchain.app.proto.tx.ServiceGrpc.getBroadcastTxMethod;
import static org.vatchain.app.proto.tx.ServiceGrpc.getGetTxMethod;
import static org.vatchain.app.proto.tx.ServiceGrpc.getSimulateMethod;
import static org.vatchain.app.proto.vstorage.QueryGrpc.getChildrenMethod;
import static org.vatchain.app.proto.vstorage.QueryGrpc.getDataMethod;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.coins.Coins;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.proto.auth.BaseAccount;
import org.vatchain.app.proto.auth.QueryAccountInfoRequest;
import org.vatchain.app.proto.bank.QueryAllBalancesRequest;
import org.vatchain.app.proto.bank.QueryAllBalancesResponse;
import org.vatchain.app.proto.bank.QueryTotalSupplyRequest;
import org.vatchain.app.proto.bank.QueryTotalSupplyResponse;
import org.vatchain.app.proto.blocks.ABCIQueryRequest;
import org.vatchain.app.proto.blocks.ABCIQueryResponse;
import org.vatchain.app.proto.blocks.GetBlockByHeightRequest;
import org.vatchain.app.proto.comet.Header;
import org.vatchain.app.proto.tx.BroadcastMode;
import org.vatchain.app.proto.tx.BroadcastTxRequest;
import org.vatchain.app.proto.tx.GetTxRequest;
import org.vatchain.app.proto.tx.GetTxResponse;
import org.vatchain.app.proto.tx.SimulateRequest;
import org.vatchain.app.proto.tx.TxResponse;
import org.vatchain.app.proto.vstorage.QueryChildrenRequest;
import org.vatchain.app.proto.vstorage.QueryChildrenResponse;
import org.vatchain.app.proto.vstorage.QueryDataRequest;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;

/** The Cosmos SDK's services, and Agoric's vstorage. Lists come whole. */
public final class CosmosQueries {
  private final NodeClient node;

  CosmosQueries(NodeClient node) {
    this.node = node;
  }

  public BaseAccount account(Address address) {
    var request = QueryAccountInfoRequest.newBuilder().setAddress(address.toString()).build();
    return node.find(getAccountInfoMethod(), request)
        .orElseThrow(
            () -> new BadInput(address + " has no account on this chain; send it some coins first"))
        .getInfo();
  }

  public Coins balances(Address address) {
    var request = QueryAllBalancesRequest.newBuilder().setAddress(address.toString());
    return Coins.fromProto(
        NodeClient.pages(
                page -> node.ask(getAllBalancesMethod(), request.setPagination(page).build()),
                QueryAllBalancesResponse::getPagination)
            .stream()
            .flatMap(page -> page.getBalancesList().stream())
            .toList());
  }

  public Coins supply() {
    var request = QueryTotalSupplyRequest.newBuilder();
    return Coins.fromProto(
        NodeClient.pages(
                page -> node.ask(getTotalSupplyMethod(), request.setPagination(page).build()),
                QueryTotalSupplyResponse::getPagination)
            .stream()
            .flatMap(page -> page.getSupplyList().stream())
            .toList());
  }

  /** The stream cell at a vstorage path, or an empty string. */
  public String data(String path) {
    return node.ask(getDataMethod(), QueryDataRequest.newBuilder().setPath(path).build())
        .getValue();
  }

  public List<String> children(String path) {
    var request = QueryChildrenRequest.newBuilder().setPath(path);
    return NodeClient.pages(
            page -> node.ask(getChildrenMethod(), request.setPagination(page).build()),
            QueryChildrenResponse::getPagination)
        .stream()
        .flatMap(page -> page.getChildrenList().stream())
        .toList();
  }

  /** Nothing until the transaction is in a block. */
  public Optional<GetTxResponse> transaction(String hash) {
    return node.find(getGetTxMethod(), GetTxRequest.newBuilder().setHash(hash).build());
  }

  public Header header(long height) {
    var request = GetBlockByHeightRequest.newBuilder().setHeight(height).build();
    return node.ask(getGetBlockByHeightMethod(), request).getBlock().getHeader();
  }

  /** The value of a key in one of the host's stores. */
  public Optional<Bytes> storeValue(String store, Bytes key, long height) {
    // No store holds an empty value, so that stands for an absent key.
    ByteString value = storeEntry(store, key, height, false).getValue();
    return value.isEmpty() ? Optional.empty() : Optional.of(Bytes.wrap(value.toByteArray()));
  }

  ABCIQueryResponse storeEntry(String store, Bytes key, long height, boolean prove) {
    ABCIQueryResponse response =
        node.ask(
            getABCIQueryMethod(),
            ABCIQueryRequest.newBuilder()
                .setPath("/store/" + store + "/key")
                .setData(ByteString.copyFrom(key.array()))
                .setHeight(height)
                .setProve(prove)
                .build());
    if (response.getCode() != 0) {
      throw new BadInput(response.getLog());
    }
    return response;
  }

  /** The gas that a transaction would use. */
  long simulate(ByteString tx) {
    var request = SimulateRequest.newBuilder().setTxBytes(tx).build();
    return node.ask(getSimulateMethod(), request).getGasInfo().getGasUsed();
  }

  /** The mempool's verdict on a transaction. */
  public TxResponse broadcast(ByteString tx) {
    var request =
        BroadcastTxRequest.newBuilder().setTxBytes(tx).setMode(BroadcastMode.BROADCAST_MODE_SYNC);
    return node.ask(getBroadcastTxMethod(), request.build()).getTxResponse();
  }
}
