package org.vatchain.cosmos.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.store.KeyRange;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.base.PageRequest;

class PagedTest {
  private static final int COUNT = 2500;
  private static final StoreMap<Boolean> TABLE =
      StoreMap.of(new StoreKey("test", 1), "t/", Boolean.class);

  private final Overlay rows = new Overlay(new Empty());
  private int largestRead;

  @ParameterizedTest
  @CsvSource({
    "0, false",
    "999, false",
    "1000, true",
    "1499, true",
    "1500, false",
    "2400, true",
    "3000, false"
  })
  void pagesAndCountsALongListWithoutHoldingIt(int offset, boolean reverse) {
    List<Bytes> ascending = LongStream.range(0, COUNT).mapToObj(StoreMap::id).toList();
    ascending.forEach(id -> TABLE.put(rows, id, true));
    List<Bytes> ids = reverse ? Lists.reverse(ascending) : ascending;

    Paged page =
        Paged.of(
            TABLE,
            new Watched(),
            PageRequest.newBuilder()
                .setOffset(offset)
                .setLimit(1000)
                .setReverse(reverse)
                .setCountTotal(true)
                .build());

    int end = Math.min(offset + 1000, COUNT);
    assertThat(page.ids()).isEqualTo(ids.subList(Math.min(offset, COUNT), end));
    assertThat(page.response().getNextKey().toByteArray())
        .isEqualTo(end < COUNT ? ids.get(end).array() : new byte[0]);
    assertThat(page.response().getTotal()).isEqualTo(COUNT);
    assertThat(largestRead).isLessThanOrEqualTo(1001);
  }

  private final class Watched extends Empty {
    @Override
    public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
      List<Bytes> keys = rows.keys(range, reverse, limit);
      largestRead = Math.max(largestRead, keys.size());
      return keys;
    }
  }

  private static class Empty implements StateView {
    @Override
    public @Nullable Bytes get(Bytes key) {
      return null;
    }

    @Override
    public List<Bytes> keys(KeyRange range, boolean reverse, int limit) {
      return List.of();
    }
  }
}
