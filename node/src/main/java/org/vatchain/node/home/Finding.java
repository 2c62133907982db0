package org.vatchain.node.home;

import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A part of a home that is missing, empty, damaged or from another time.
 *
 * @param part {@code config}, {@code keys}, {@code signer}, {@code cometbft}, {@code host}, {@code
 *     kernel}, a vat's id, or {@code snapshot}
 */
public record Finding(String part, String problem) {
  /** Says which of the two it is, for a file or a database that holds nothing. */
  static Finding lost(String part, Path path) {
    return new Finding(part, path + (Files.exists(path) ? " is empty" : " is missing"));
  }
}
