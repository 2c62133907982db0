package org.vatchain.modules.ibc;

import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.regex.Pattern;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;

/** The kinds of name that are parts of a path. None can hold a slash. */
enum Identifier {
  CLIENT(4, 64),
  CONNECTION(10, 64),
  CHANNEL(8, 64),
  PORT(2, 128);

  private static final Pattern CHARACTERS = Pattern.compile("[a-zA-Z0-9._+#<>\\[\\]-]+");

  private final int lengthMin;
  private final int lengthMax;

  Identifier(int lengthMin, int lengthMax) {
    this.lengthMin = lengthMin;
    this.lengthMax = lengthMax;
  }

  @CanIgnoreReturnValue
  String check(String id) {
    if (id.length() < lengthMin || id.length() > lengthMax || !CHARACTERS.matcher(id).matches()) {
      throw IbcError.INVALID_ID.because(
          "a %s's id has %s to %s letters, digits or ._+-#[]<>, unlike %s"
              .formatted(Ascii.toLowerCase(name()), lengthMin, lengthMax, Text.quote(id)));
    }
    return id;
  }

  Bytes key(String id) {
    return Bytes.of(check(id));
  }
}
