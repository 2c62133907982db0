package org.vatchain.app.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;

/** The files that an operator edits. */
public final class TextFiles {
  private TextFiles() {}

  /** The file as JSON. An error names it. */
  public static JsonNode readJson(Path file) {
    return Json.parse(file.toString(), read(file));
  }

  /** The file's text, without a byte-order mark. */
  public static String read(Path file) {
    try {
      return CharMatcher.is('\uFEFF').trimLeadingFrom(Files.readString(file));
    } catch (NoSuchFileException e) {
      throw new BadInput(file + " does not exist", e);
    } catch (CharacterCodingException e) {
      throw new BadInput(file + " is not UTF-8 text", e);
    } catch (IOException e) {
      throw new LocalFault("cannot read " + file, e);
    }
  }
}
