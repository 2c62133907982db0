package org.vatchain.app.query;

import org.vatchain.app.proto.vstorage.QueryChildrenRequest;
import org.vatchain.app.proto.vstorage.QueryChildrenResponse;
import org.vatchain.app.proto.vstorage.QueryDataResponse;
import org.vatchain.app.proto.vstorage.QueryGrpc;
import org.vatchain.app.store.Table;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.Vstorage;
import org.vatchain.cdp.Bytes;

/** {@code agoric.vstorage.Query}. */
final class VstorageQueries {
  /** Agoric's clients expect every child at once. */
  private static final int CHILDREN_DEFAULT = 5000;

  private VstorageQueries() {}

  static void addTo(Routes routes) {
    routes.add(
        QueryGrpc.getDataMethod(),
        (request, context) ->
            QueryDataResponse.newBuilder()
                .setValue(Vstorage.data(context.state(), StoragePath.parse(request.getPath())))
                .build());
    routes.add(QueryGrpc.getChildrenMethod(), VstorageQueries::children);
  }

  private static QueryChildrenResponse children(
      QueryChildrenRequest request, QueryContext context) {
    Table<?> children = Vstorage.children(StoragePath.parse(request.getPath()));
    Paged page = Paged.of(children, context.state(), request.getPagination(), CHILDREN_DEFAULT);
    return QueryChildrenResponse.newBuilder()
        .addAllChildren(page.map(Bytes::text))
        .setPagination(page.response())
        .build();
  }
}
