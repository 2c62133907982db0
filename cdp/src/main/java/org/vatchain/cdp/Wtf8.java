package org.vatchain.cdp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/**
 * UTF-8 extended to unpaired surrogates. JavaScript strings may hold them, and the JDK's encoder
 * turns each into {@code ?}, which would make distinct vatstore keys collide.
 */
final class Wtf8 {
  private static final byte SURROGATE_LEAD = (byte) 0xED;

  private Wtf8() {}

  static byte[] encode(String text) {
    ByteArrayOutputStream out = null;
    int plainFrom = 0;
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (!Character.isSurrogate(unit)) {
        continue;
      }
      if (text.codePointAt(i) != unit) {
        i++;
        continue;
      }
      out = out == null ? new ByteArrayOutputStream() : out;
      out.writeBytes(text.substring(plainFrom, i).getBytes(UTF_8));
      out.write(SURROGATE_LEAD);
      out.write(0x80 | ((unit >> 6) & 0x3F));
      out.write(0x80 | (unit & 0x3F));
      plainFrom = i + 1;
    }
    byte[] rest = text.substring(plainFrom).getBytes(UTF_8);
    if (out == null) {
      return rest;
    }
    out.writeBytes(rest);
    return out.toByteArray();
  }

  static String decode(byte[] bytes) {
    StringBuilder text = null;
    int plainFrom = 0;
    for (int i = 0; i + 2 < bytes.length; i++) {
      if (bytes[i] == SURROGATE_LEAD && (bytes[i + 1] & 0xE0) == 0xA0) {
        text = text == null ? new StringBuilder() : text;
        text.append(new String(bytes, plainFrom, i - plainFrom, UTF_8));
        text.append((char) (0xD000 | ((bytes[i + 1] & 0x3F) << 6) | (bytes[i + 2] & 0x3F)));
        i += 2;
        plainFrom = i + 1;
      }
    }
    String rest = new String(bytes, plainFrom, bytes.length - plainFrom, UTF_8);
    return text == null ? rest : text.append(rest).toString();
  }
}
