package org.vatchain.worker.protocol;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.Optional;
import java.util.regex.Pattern;

/** A vat's identity, which it keeps across upgrades. Written {@code v1}, {@code v2} and so on. */
public record VatId(int number) implements Comparable<VatId> {
  private static final Pattern WRITTEN = Pattern.compile("v[1-9][0-9]{0,8}");

  public VatId {
    checkArgument(number > 0, "vat ids count from 1, not %s", number);
  }

  public static Optional<VatId> parse(String text) {
    return WRITTEN.matcher(text).matches()
        ? Optional.of(new VatId(Integer.parseInt(text.substring(1))))
        : Optional.empty();
  }

  @Override
  public int compareTo(VatId other) {
    return Integer.compare(number, other.number);
  }

  @Override
  public String toString() {
    return "v" + number;
  }
}
