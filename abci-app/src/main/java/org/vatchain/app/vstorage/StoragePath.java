package org.vatchain.app.vstorage;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;

/** A place in the tree. Written with dots, such as {@code published.counter.total}. */
public record StoragePath(List<String> segments) {
  private static final int CHARS_MAX = 1280;
  private static final int DEPTH_MAX = 32;
  private static final Pattern SEGMENT = Pattern.compile("[A-Za-z0-9_-]+");

  /** Reads a path. The root's is empty. */
  public static StoragePath parse(String text) {
    List<String> segments =
        text.isEmpty() ? List.of() : Splitter.on('.').limit(DEPTH_MAX).splitToList(text);
    if (text.length() > CHARS_MAX || !segments.stream().allMatch(SEGMENT.asMatchPredicate())) {
      throw new BadInput(
          "a storage path is up to "
              + DEPTH_MAX
              + " segments of letters, digits, _ and -, in "
              + CHARS_MAX
              + " characters, not "
              + Text.quote(text));
    }
    return new StoragePath(segments);
  }

  /** The key in the store: the depth in decimal, then a NUL before each segment. */
  public Bytes key() {
    return Bytes.of(segments.size() + "\0" + String.join("\0", segments));
  }

  /** What the keys of this path's children start with. */
  Bytes childPrefix() {
    return Bytes.of(
        (segments.size() + 1) + "\0" + segments.stream().map(one -> one + "\0").collect(joining()));
  }

  @Override
  public String toString() {
    return String.join(".", segments);
  }

  StoragePath child(String segment) {
    return new StoragePath(ImmutableList.<String>builder().addAll(segments).add(segment).build());
  }

  StoragePath parent() {
    return new StoragePath(segments.subList(0, segments.size() - 1));
  }
}
