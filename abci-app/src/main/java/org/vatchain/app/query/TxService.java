package org.vatchain.app.query;

import com.google.common.collect.Lists;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.grpc.Status;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.net.DroppedTx;
import org.vatchain.app.swingset.Purchases;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.base.PageResponse;
import org.vatchain.proto.blocks.GetBlockResponse;
import org.vatchain.proto.tx.BroadcastMode;
import org.vatchain.proto.tx.BroadcastTxRequest;
import org.vatchain.proto.tx.BroadcastTxResponse;
import org.vatchain.proto.tx.GetBlockWithTxsRequest;
import org.vatchain.proto.tx.GetBlockWithTxsResponse;
import org.vatchain.proto.tx.GetTxRequest;
import org.vatchain.proto.tx.GetTxResponse;
import org.vatchain.proto.tx.GetTxsEventRequest;
import org.vatchain.proto.tx.GetTxsEventResponse;
import org.vatchain.proto.tx.OrderBy;
import org.vatchain.proto.tx.ServiceGrpc;
import org.vatchain.proto.tx.SimulateRequest;
import org.vatchain.proto.tx.SimulateResponse;
import org.vatchain.proto.tx.Tx;
import org.vatchain.proto.tx.TxMsgData;
import org.vatchain.proto.tx.TxResponse;

/** {@code cosmos.tx.v1beta1.Service}. */
final class TxService {
  private static final int SEARCH_LIMIT_MAX = 100;
  private static final int QUERY_CHARS_MAX = 512;

  /** Gas bounds a simulation's memory. One that needs more than this is large work. */
  private static final long SMALL_SIMULATION_GAS_MAX = 2_000_000;

  private final Chain chain;
  private final Consensus consensus;
  private final Turns turns;
  private final Reads reads;

  private TxService(Chain chain, Consensus consensus, Turns turns, Reads reads) {
    this.turns = turns;
    this.reads = reads;
    this.chain = chain;
    this.consensus = consensus;
  }

  static void addTo(
      QueryRouter routes, Chain chain, Consensus consensus, Turns turns, Reads reads) {
    TxService service = new TxService(chain, consensus, turns, reads);
    routes.addWaiting(
        ServiceGrpc.getSimulateMethod(),
        List.of("POST /cosmos/tx/v1beta1/simulate"),
        service::simulate);
    routes.relay(
        ServiceGrpc.getBroadcastTxMethod(), "POST /cosmos/tx/v1beta1/txs", service::broadcast);
    routes.relay(
        ServiceGrpc.getGetTxMethod(),
        "/cosmos/tx/v1beta1/txs/{hash}",
        request -> turns.fetching(() -> service.find(request)));
    routes.relay(
        ServiceGrpc.getGetTxsEventMethod(),
        "/cosmos/tx/v1beta1/txs",
        request -> turns.fetching(() -> service.search(request)));
    routes.relay(
        ServiceGrpc.getGetBlockWithTxsMethod(),
        "/cosmos/tx/v1beta1/txs/block/{height}",
        request -> turns.fetching(() -> service.block(request)));
  }

  private SimulateResponse simulate(SimulateRequest request, QueryContext context) {
    // A Tx and a TxRaw have one encoding.
    ByteString tx =
        request.getTxBytes().isEmpty() ? request.getTx().toByteString() : request.getTxBytes();
    SimulateResponse.Builder response = turns.ordinary(() -> runMessages(tx, context));
    if (chain.modules().txRules().decode(tx) instanceof Transaction.Decoded decoded) {
      long dearest = reads.dearestCall(decoded);
      long gas = turns.ordinary(() -> Purchases.gasToQuote(decoded, context.state(), dearest));
      response.getGasInfoBuilder().setGasUsed(response.getGasInfo().getGasUsed() + gas);
      if (gas > 0) {
        Events quote = new Events();
        quote.emit(Purchases.QUOTE_EVENT, "gas", gas);
        response.getResultBuilder().addAllEvents(quote.toList());
      }
    }
    return response.build();
  }

  private SimulateResponse.Builder runMessages(ByteString tx, QueryContext context) {
    long gasMax = turns.isLarge() ? Transaction.GAS_MAX : SMALL_SIMULATION_GAS_MAX;
    ExecTxResult result = chain.mempool().simulate(tx, context.state(), gasMax);
    if (result.getGasUsed() > gasMax && !turns.isLarge()) {
      throw new Turns.Outgrown();
    } else if (result.getCode() != 0) {
      throw Status.UNKNOWN
          .withDescription(result.getLog() + " with gas used: '" + result.getGasUsed() + "'")
          .asRuntimeException();
    }
    SimulateResponse.Builder response = SimulateResponse.newBuilder();
    response
        .getGasInfoBuilder()
        .setGasWanted(result.getGasWanted())
        .setGasUsed(result.getGasUsed());
    try {
      response
          .getResultBuilder()
          .addAllEvents(result.getEventsList())
          .addAllMsgResponses(TxMsgData.parseFrom(result.getData()).getMsgResponsesList());
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("a transaction's result is always a TxMsgData", e);
    }
    return response;
  }

  /** Both modes wait for the mempool's verdict, which takes no longer than not waiting. */
  private BroadcastTxResponse broadcast(BroadcastTxRequest request) {
    if (request.getMode() != BroadcastMode.BROADCAST_MODE_SYNC
        && request.getMode() != BroadcastMode.BROADCAST_MODE_ASYNC) {
      throw new BadInput("the mode must be BROADCAST_MODE_SYNC or BROADCAST_MODE_ASYNC");
    } else if (request.getTxBytes().isEmpty()) {
      throw new BadInput("invalid empty tx");
    }
    ResponseCheckTx verdict = consensus.broadcast(request.getTxBytes());
    return BroadcastTxResponse.newBuilder()
        .setTxResponse(
            TxResponse.newBuilder()
                .setTxhash(hash(request.getTxBytes()))
                .setCode(verdict.getCode())
                .setCodespace(verdict.getCodespace())
                .setRawLog(verdict.getLog()))
        .build();
  }

  private GetTxResponse find(GetTxRequest request) {
    Hash hash = Text.parseHash(request.getHash());
    Consensus.Included found =
        consensus
            .find(hash)
            .orElseThrow(() -> absence(hash, request.getHash()).asRuntimeException());
    Tx tx = decode(found.tx());
    return GetTxResponse.newBuilder().setTx(tx).setTxResponse(describe(found, tx)).build();
  }

  private Status absence(Hash hash, String asWritten) {
    return chain
        .mempool()
        .evictionOf(hash)
        .map(eviction -> DroppedTx.status(asWritten, eviction.afterHeight(), eviction.cause()))
        .orElseGet(() -> Status.NOT_FOUND.withDescription("tx not found: " + asWritten));
  }

  private GetTxsEventResponse search(GetTxsEventRequest request) {
    String query =
        request.getQuery().isEmpty()
            ? String.join(" AND ", request.getEventsList())
            : request.getQuery();
    if (query.isEmpty() || query.length() > QUERY_CHARS_MAX) {
      throw new BadInput("the query must have 1 to " + QUERY_CHARS_MAX + " characters");
    }
    Consensus.Found found =
        consensus.search(
            query,
            Math.max(1, request.getPage()),
            Paged.limit(request.getLimit(), SEARCH_LIMIT_MAX, SEARCH_LIMIT_MAX),
            request.getOrderBy() == OrderBy.ORDER_BY_DESC);
    GetTxsEventResponse.Builder response = GetTxsEventResponse.newBuilder().setTotal(found.total());
    for (Consensus.Included each : found.txs()) {
      Tx tx = decode(each.tx());
      response.addTxs(tx).addTxResponses(describe(each, tx));
    }
    return response.build();
  }

  private GetBlockWithTxsResponse block(GetBlockWithTxsRequest request) {
    GetBlockResponse block = consensus.block(BlockQueries.positive(request.getHeight()));
    List<ByteString> txs = block.getBlock().getData().getTxsList();
    return GetBlockWithTxsResponse.newBuilder()
        .setBlockId(block.getBlockId())
        .setBlock(block.getBlock())
        .addAllTxs(Lists.transform(Paged.slice(txs, request.getPagination()), this::decode))
        .setPagination(PageResponse.newBuilder().setTotal(txs.size()))
        .build();
  }

  private static TxResponse describe(Consensus.Included included, Tx tx) {
    ExecTxResult result = included.result();
    return TxResponse.newBuilder()
        .setHeight(included.height())
        .setTxhash(hash(included.tx()))
        .setCode(result.getCode())
        .setCodespace(result.getCodespace())
        .setData(HexFormat.of().withUpperCase().formatHex(result.getData().toByteArray()))
        .setRawLog(result.getLog())
        .setGasWanted(result.getGasWanted())
        .setGasUsed(result.getGasUsed())
        .setTx(Any.pack(tx, "/"))
        .setTimestamp(Instant.ofEpochSecond(included.time().getSeconds()).toString())
        .addAllEvents(result.getEventsList())
        .build();
  }

  /** A proposer can put anything in a block. What is not a transaction shows as an empty one. */
  private Tx decode(ByteString bytes) {
    Transaction tx = chain.modules().txRules().decode(bytes);
    if (tx instanceof Transaction.Proposed proposed) {
      return proposed.toProto();
    }
    return tx instanceof Transaction.Decoded decoded ? decoded.toProto() : Tx.getDefaultInstance();
  }

  private static String hash(ByteString tx) {
    return Text.hex(Hash.of(tx.toByteArray()));
  }
}
