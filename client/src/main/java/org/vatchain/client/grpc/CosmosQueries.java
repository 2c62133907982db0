package org.vatchain.client.grpc;

import static org.vatchain.proto.auth.QueryGrpc.getAccountInfoMethod;
import static org.vatchain.proto.auth.QueryGrpc.getBech32PrefixMethod;
import static org.vatchain.proto.bank.QueryGrpc.getAllBalancesMethod;
import static org.vatchain.proto.bank.QueryGrpc.getTotalSupplyMethod;
import static org.vatchain.proto.blocks.ServiceGrpc.getABCIQueryMethod;
import static org.vatchain.proto.tx.ServiceGrpc.getBroadcastTxMethod;
import static org.vatchain.proto.tx.ServiceGrpc.getGetTxMethod;
import static org.vatchain.proto.tx.ServiceGrpc.getSimulateMethod;
import static org.vatchain.proto.vstorage.QueryGrpc.getChildrenMethod;
import static org.vatchain.proto.vstorage.QueryGrpc.getDataMethod;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.auth.Bech32PrefixRequest;
import org.vatchain.proto.auth.QueryAccountInfoRequest;
import org.vatchain.proto.bank.QueryAllBalancesRequest;
import org.vatchain.proto.bank.QueryTotalSupplyRequest;
import org.vatchain.proto.blocks.ABCIQueryRequest;
import org.vatchain.proto.blocks.ABCIQueryResponse;
import org.vatchain.proto.comet.LightBlock;
import org.vatchain.proto.tx.BroadcastMode;
import org.vatchain.proto.tx.BroadcastTxRequest;
import org.vatchain.proto.tx.GetTxRequest;
import org.vatchain.proto.tx.GetTxResponse;
import org.vatchain.proto.tx.SimulateRequest;
import org.vatchain.proto.tx.SimulateResponse;
import org.vatchain.proto.tx.TxResponse;
import org.vatchain.proto.v1.LightBlockRequest;
import org.vatchain.proto.v1.LightGrpc;
import org.vatchain.proto.vstorage.QueryChildrenRequest;
import org.vatchain.proto.vstorage.QueryDataRequest;

/** The Cosmos SDK's services, and Agoric's vstorage. Lists come whole. */
public final class CosmosQueries {
  private static final int CHILDREN_PER_PAGE = 5000;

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

  /** Nothing if the node cannot say yet. Its next answer then tells why. */
  public Optional<String> prefix() {
    try {
      return Optional.of(
          node.ask(getBech32PrefixMethod(), Bech32PrefixRequest.getDefaultInstance())
              .getBech32Prefix());
    } catch (BadInput | LocalFault notReady) {
      return Optional.empty();
    }
  }

  public Coins balances(Address address) {
    var request = QueryAllBalancesRequest.newBuilder().setAddress(address.toString()).build();
    return Coins.fromProto(node.askWhole(getAllBalancesMethod(), request).getBalancesList());
  }

  public Coins supply() {
    var request = QueryTotalSupplyRequest.getDefaultInstance();
    return Coins.fromProto(node.askWhole(getTotalSupplyMethod(), request).getSupplyList());
  }

  /** The stream cell at a vstorage path, or an empty string. */
  public String data(String path) {
    return node.ask(getDataMethod(), QueryDataRequest.newBuilder().setPath(path).build())
        .getValue();
  }

  public List<String> children(String path) {
    var request = QueryChildrenRequest.newBuilder().setPath(path);
    request.getPaginationBuilder().setLimit(CHILDREN_PER_PAGE);
    return node.askWhole(getChildrenMethod(), request.build()).getChildrenList();
  }

  /** Nothing until the transaction is in a block. If the node has dropped it, this says why. */
  public Optional<GetTxResponse> transaction(String hash) {
    return node.find(getGetTxMethod(), GetTxRequest.newBuilder().setHash(hash).build());
  }

  public LightBlock lightBlock(long height) {
    return node.ask(
        LightGrpc.getBlockMethod(), LightBlockRequest.newBuilder().setHeight(height).build());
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

  /** What a transaction would do, and the gas that it would use. */
  SimulateResponse simulate(ByteString tx) {
    return node.ask(getSimulateMethod(), SimulateRequest.newBuilder().setTxBytes(tx).build());
  }

  /** The mempool's verdict on a transaction. */
  public TxResponse broadcast(ByteString tx) {
    var request =
        BroadcastTxRequest.newBuilder().setTxBytes(tx).setMode(BroadcastMode.BROADCAST_MODE_SYNC);
    return node.ask(getBroadcastTxMethod(), request.build()).getTxResponse();
  }
}
