package org.vatchain.app.vstorage;

import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.vstorage.QueryChildrenRequest;
import org.vatchain.proto.vstorage.QueryChildrenResponse;
import org.vatchain.proto.vstorage.QueryDataResponse;
import org.vatchain.proto.vstorage.QueryGrpc;

/** {@code agoric.vstorage.Query}. */
final class VstorageQueries {
  /** Agoric's clients expect every child at once. */
  private static final int CHILDREN_DEFAULT = 5000;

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
        QueryGrpc.getChildrenMethod(),
        "/agoric/vstorage/children/{path}",
        VstorageQueries::children);
  }

  private static QueryChildrenResponse children(
      QueryChildrenRequest request, QueryContext context) {
    StoreMap<?> children = Vstorage.children(StoragePath.parse(request.getPath()));
    Paged page = Paged.of(children, context.state(), request.getPagination(), CHILDREN_DEFAULT);
    return QueryChildrenResponse.newBuilder()
        .addAllChildren(page.map(Bytes::text))
        .setPagination(page.response())
        .build();
  }
}
