package org.vatchain.cdp;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import org.junit.jupiter.api.Test;

class BytesTest {
  @Test
  void textKeepsUnpairedSurrogatesAndSortsByCodePoint() {
    List<String> ascending =
        List.of(
            "", "\0", "?", "é", "\uD7FF", "\uD800", "\uD800x", "\uDC00", "\uE000", "\uFFFF", "😀");

    assertThat(Lists.transform(ascending, Bytes::of)).isSorted().doesNotHaveDuplicates();
    assertThat(ascending).allSatisfy(text -> assertThat(Bytes.of(text).text()).isEqualTo(text));
  }
}
