package org.vatchain.app.config;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.primitives.Longs;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;

/** Heights, written with commas between them. */
public record HeightList(List<Long> list) {
  public static HeightList parse(String text) {
    return new HeightList(
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(text)
            .map(HeightList::height)
            .toList());
  }

  @Override
  public String toString() {
    return Joiner.on(',').join(list);
  }

  private static long height(String digits) {
    Long height = Longs.tryParse(digits);
    if (height == null || height < 1) {
      throw new BadInput("expected a height, not " + Text.quote(digits));
    }
    return height;
  }
}
