package org.vatchain.node.cometbft;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Optional;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;

/** {@code priv_validator_state.json}: the last vote signed, at or below which no other is. */
public record SignRecord(long height, int round) {
  static final SignRecord NOTHING = new SignRecord(0, 0);

  /** Rules out every vote up to and at a height. */
  public static SignRecord after(long height) {
    return height == 0 ? NOTHING : new SignRecord(height, Integer.MAX_VALUE);
  }

  /** Nothing if the file is missing, or is not such a record. */
  static Optional<SignRecord> read(Path file) {
    try {
      JsonNode json = HomeFiles.readJson(file, JsonNode.class);
      return json.path("height").isTextual() && json.path("height").asLong(-1) >= 0
          ? Optional.of(new SignRecord(json.path("height").asLong(), json.path("round").asInt()))
          : Optional.empty();
    } catch (BadInput unusable) {
      return Optional.empty();
    }
  }

  /** Whether the key may yet sign in a later round of this height. */
  public boolean leavesHeightOpen() {
    return round < Integer.MAX_VALUE;
  }

  void write(Path file) {
    JsonNode json =
        Json.object().put("height", Long.toString(height)).put("round", round).put("step", 0);
    HomeFiles.write(file, HomeFiles.toJson(json));
  }
}
