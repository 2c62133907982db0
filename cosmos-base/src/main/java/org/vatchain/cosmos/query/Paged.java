package org.vatchain.cosmos.query;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.base.PageRequest;
import org.vatchain.proto.base.PageResponse;

/** One page of a table's ids. */
public record Paged(List<Bytes> ids, PageResponse response) {
  private static final int LIMIT_DEFAULT = 100;
  private static final int LIMIT_MAX = 1000;

  /** How far a query may skip, or count. Past this it must follow {@code next_key}. */
  private static final int COUNT_MAX = 100_000;

  /** Ids that are only skipped or counted are read this many at a time, since they may be long. */
  private static final int BATCH = 1000;

  public static Paged of(StoreMap<?> table, StateView state, PageRequest request) {
    return of(table, state, request, LIMIT_DEFAULT);
  }

  /** A larger limit than {@link #LIMIT_MAX} and the default gives a page of that size. */
  public static Paged of(
      StoreMap<?> table, StateView state, PageRequest request, int limitDefault) {
    return of(table, state, request, limitDefault, id -> true);
  }

  /** Only the ids that pass. Where few do, a page may end early, with a key to go on from. */
  public static Paged of(
      StoreMap<?> table, StateView state, PageRequest request, Predicate<Bytes> filter) {
    return of(table, state, request, LIMIT_DEFAULT, filter);
  }

  private static Paged of(
      StoreMap<?> table,
      StateView state,
      PageRequest request,
      int limitDefault,
      Predicate<Bytes> filter) {
    Bytes start = Bytes.wrap(request.getKey().toByteArray());
    if (start.size() > 0 && request.getOffset() != 0) {
      throw new BadInput("invalid request, either offset or key is expected, got both");
    }
    int offset = offset(request);
    int limit = limit(request.getLimit(), limitDefault, Math.max(LIMIT_MAX, limitDefault));
    boolean counts = start.size() == 0 && (request.getCountTotal() || request.getLimit() == 0);
    int end = offset + limit;
    int wanted = 1 + (counts ? Math.max(end, COUNT_MAX) : end);
    List<Bytes> page = new ArrayList<>();
    PageResponse.Builder response = PageResponse.newBuilder();
    int seen = 0;
    int refused = 0;
    while (seen < wanted) {
      if (refused > COUNT_MAX) {
        if (seen <= end) {
          response.setNextKey(ByteString.copyFrom(start.array()));
        }
        return new Paged(page, response.build());
      }
      int size = refused > 0 ? BATCH : Math.min(BATCH, wanted - seen);
      // One more, at which the next batch starts.
      List<Bytes> batch = table.ids(state, start, request.getReverse(), size + 1);
      for (Bytes id : Iterables.limit(batch, size)) {
        if (!filter.test(id)) {
          refused++;
          continue;
        } else if (seen >= offset && seen < end) {
          page.add(id);
        } else if (seen == end) {
          response.setNextKey(ByteString.copyFrom(id.array()));
        }
        seen++;
      }
      if (batch.size() <= size) {
        break;
      }
      start = batch.get(size);
    }
    if (counts && seen <= COUNT_MAX) {
      response.setTotal(seen);
    }
    return new Paged(page, response.build());
  }

  /** The same page of a list, for those that only an offset can page. */
  public static <T> List<T> slice(List<T> all, PageRequest request) {
    return (request.getReverse() ? Lists.reverse(all) : all)
        .stream()
            .skip(offset(request))
            .limit(limit(request.getLimit(), LIMIT_DEFAULT, LIMIT_MAX))
            .toList();
  }

  public static int limit(long unsigned, int byDefault, int max) {
    return unsigned == 0
        ? byDefault
        : (int) (Long.compareUnsigned(unsigned, max) > 0 ? max : unsigned);
  }

  /** Ends the page once its entries have this many bytes, for a table whose values may be large. */
  public Paged upTo(long bytesMax, ToLongFunction<Bytes> sizeOf) {
    long bytes = 0;
    for (int i = 0; i < ids.size(); i++) {
      if (bytes >= bytesMax) {
        ByteString next = ByteString.copyFrom(ids.get(i).array());
        return new Paged(ids.subList(0, i), response.toBuilder().setNextKey(next).build());
      }
      bytes += sizeOf.applyAsLong(ids.get(i));
    }
    return this;
  }

  public <T> List<T> map(Function<Bytes, T> reader) {
    return ids.stream().map(reader).toList();
  }

  private static int offset(PageRequest request) {
    if (Long.compareUnsigned(request.getOffset(), COUNT_MAX) > 0) {
      throw new BadInput("the offset is over " + COUNT_MAX + "; page by key instead");
    }
    return (int) request.getOffset();
  }
}
