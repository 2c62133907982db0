package org.vatchain.xs.liveslots;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.VatResolution;
import org.vatchain.worker.engine.Vref;

/**
 * Reads the fields of one syscall, in order. The supervisor's JSON has a fixed shape and no spaces,
 * which the engine's {@code messages.c} relies on too. A general parser takes longer to set up than
 * this does to finish.
 */
final class SyscallReader {
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";

  private final char[] json;
  private int position;

  SyscallReader(byte[] message) {
    json = new String(message, UTF_8).toCharArray();
  }

  /** The syscall's name, or null for any other message. */
  @Nullable String name() {
    return skip("[\"syscall\",[") ? text() : null;
  }

  String text() {
    skip(",");
    expect("\"");
    // The text is never longer than its escaped form, so it is built in place.
    int start = position;
    int end = start;
    for (char unit = next(); unit != '"'; unit = next()) {
      json[end++] = unit == '\\' ? escaped() : unit;
    }
    return new String(json, start, end - start);
  }

  boolean flag() {
    if (skip(",true")) {
      return true;
    }
    expect(",false");
    return false;
  }

  Vref vref() {
    return new Vref(text());
  }

  List<Vref> vrefs() {
    List<Vref> vrefs = new ArrayList<>();
    for (beginList(); !skip("]"); ) {
      vrefs.add(vref());
    }
    return vrefs;
  }

  VatData data() {
    skip(",");
    expect("{\"body\":");
    String body = text();
    expect(",\"slots\":");
    List<Vref> slots = vrefs();
    expect("}");
    return new VatData(body, slots);
  }

  VatData methargs() {
    expect(",{\"methargs\":");
    return data();
  }

  /** What follows {@link #methargs}. */
  @Nullable Vref result() {
    return skip(",\"result\":") && !skip("null") ? vref() : null;
  }

  List<VatResolution> resolutions() {
    List<VatResolution> resolutions = new ArrayList<>();
    for (beginList(); !skip("]"); expect("]")) {
      beginList();
      resolutions.add(new VatResolution(vref(), flag(), data()));
    }
    return resolutions;
  }

  static VatFault malformed() {
    return VatFault.illegalSyscall("it is malformed");
  }

  private void beginList() {
    skip(",");
    expect("[");
  }

  private char escaped() {
    char letter = next();
    if (letter != 'u') {
      int index = ESCAPES.indexOf(letter);
      if (index < 0) {
        throw malformed();
      }
      return ESCAPED.charAt(index);
    }
    int unit = 0;
    for (int i = 0; i < 4; i++) {
      char digit = next();
      if (!HexFormat.isHexDigit(digit)) {
        throw malformed();
      }
      unit = unit << 4 | HexFormat.fromHexDigit(digit);
    }
    return (char) unit;
  }

  private char next() {
    if (position == json.length) {
      throw malformed();
    }
    return json[position++];
  }

  private void expect(String literal) {
    if (!skip(literal)) {
      throw malformed();
    }
  }

  @CanIgnoreReturnValue
  private boolean skip(String literal) {
    for (int i = 0; i < literal.length(); i++) {
      if (position + i == json.length || json[position + i] != literal.charAt(i)) {
        return false;
      }
    }
    position += literal.length();
    return true;
  }
}
