package org.vatchain.cli.code;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import picocli.CommandLine.Option;

/** The {@code --parameters} that a vat starts with. */
public final class ParametersOption {
  @Option(
      names = "--parameters",
      paramLabel = "JSON",
      description =
          "An object for the vat's buildRootObject (default: {}, or in an upgrade the last ones).")
  private @Nullable String given;

  public boolean isGiven() {
    return given != null;
  }

  public String json() {
    if (given == null) {
      return "{}";
    }
    JsonNode parameters = Json.parse("--parameters", given);
    if (!parameters.isObject()) {
      throw new BadInput("--parameters must be a JSON object, not " + Text.quote(given));
    }
    return parameters.toString();
  }
}
