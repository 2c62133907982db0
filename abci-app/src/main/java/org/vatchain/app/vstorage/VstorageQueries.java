package org.vatchain.app.vstorage;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.grpc.Status;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.base.PageRequest;
import org.vatchain.proto.base.PageResponse;
import org.vatchain.proto.vstorage.QueryCapDataRequest;
import org.vatchain.proto.vstorage.QueryCapDataResponse;
import org.vatchain.proto.vstorage.QueryChildrenRequest;
import org.vatchain.proto.vstorage.QueryChildrenResponse;
import org.vatchain.proto.vstorage.QueryDataResponse;
import org.vatchain.proto.vstorage.QueryGrpc;

/** {@code agoric.vstorage.Query}. */
final class VstorageQueries {
  private static final int PAGE_MAX = 5000;
  private static final int UNPAGED_MAX = 100_000;

  /** With their framing, such names fit the 4 MiB that a gRPC client takes. */
  private static final int UNPAGED_BYTES_MAX = 3 << 20;

  private VstorageQueries() {}

  static void addTo(QueryRouter routes) {
    routes.add(
        QueryGrpc.getDataMethod(),
        "/agoric/vstorage/data/{path}",
        (request, context) ->
            QueryDataResponse.newBuilder()
                .setValue(Vstorage.data(context.state(), StoragePath.parse(request.getPath())))
                .build());
    routes.add(
        QueryGrpc.getCapDataMethod(), "/agoric/vstorage/capdata/{path}", VstorageQueries::capData);
    routes.add(
        QueryGrpc.getChildrenMethod(),
        "/agoric/vstorage/children/{path}",
        VstorageQueries::children);
  }

  private static QueryCapDataResponse capData(QueryCapDataRequest request, QueryContext context) {
    CapDataReader reader = readerFor(request);
    String data = Vstorage.data(context.state(), StoragePath.parse(request.getPath()));
    try {
      if (data.isEmpty()) {
        throw new BadInput("no data");
      }
      JsonNode cell = Json.parse("the data", data);
      String height = cell.path("blockHeight").asText();
      Stream<String> values =
          height.isEmpty()
              ? Stream.of(data)
              : Streams.stream(cell.path("values")).map(JsonNode::asText);
      return QueryCapDataResponse.newBuilder()
          .setBlockHeight(height)
          .setValue(values.map(reader::toJson).collect(joining("\n")))
          .build();
    } catch (BadInput e) {
      throw Status.FAILED_PRECONDITION.withDescription(e.getMessage()).asRuntimeException();
    }
  }

  private static CapDataReader readerFor(QueryCapDataRequest request) {
    if (!List.of("", "JSON Lines").contains(request.getMediaType())) {
      throw new BadInput("media_type must be \"JSON Lines\", or empty");
    } else if (!List.of("", "flat").contains(request.getItemFormat())) {
      throw new BadInput("item_format must be \"flat\", or empty");
    } else if (!List.of("object", "string").contains(request.getRemotableValueFormat())) {
      throw new BadInput("remotable_value_format must be \"object\" or \"string\"");
    }
    return new CapDataReader(
        request.getItemFormat().equals("flat"), request.getRemotableValueFormat().equals("object"));
  }

  private static QueryChildrenResponse children(
      QueryChildrenRequest request, QueryContext context) {
    StoreMap<?> children = Vstorage.children(StoragePath.parse(request.getPath()));
    PageRequest paging = request.getPagination();
    if (paging.getLimit() == 0 && paging.getOffset() == 0 && paging.getKey().isEmpty()) {
      return all(children, context.state(), paging.getReverse());
    }
    Paged page = Paged.of(children, context.state(), paging, PAGE_MAX);
    return QueryChildrenResponse.newBuilder()
        .addAllChildren(page.map(Bytes::text))
        .setPagination(page.response())
        .build();
  }

  /** Agoric's clients never look for a next page, so they get every child or an error. */
  private static QueryChildrenResponse all(StoreMap<?> children, StateView state, boolean reverse) {
    QueryChildrenResponse.Builder all = QueryChildrenResponse.newBuilder();
    PageRequest.Builder next = PageRequest.newBuilder().setLimit(PAGE_MAX).setReverse(reverse);
    long bytes = 0;
    do {
      Paged page = Paged.of(children, state, next.build(), PAGE_MAX);
      bytes += page.ids().stream().mapToLong(Bytes::size).sum();
      all.addAllChildren(page.map(Bytes::text));
      if (all.getChildrenCount() > UNPAGED_MAX || bytes > UNPAGED_BYTES_MAX) {
        throw new BadInput(
            "there are too many children for one answer; give pagination.limit, and follow next_key");
      }
      next.setKey(page.response().getNextKey());
    } while (!next.getKey().isEmpty());
    return all.setPagination(PageResponse.newBuilder().setTotal(all.getChildrenCount())).build();
  }
}
