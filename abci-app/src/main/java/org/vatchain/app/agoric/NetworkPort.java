package org.vatchain.app.agoric;

import com.fasterxml.jackson.databind.JsonNode;
import org.vatchain.app.bridge.Port;

/**
 * Serves Agoric's network vat, which binds a port as mainnet's config boots. No channel is ever
 * opened to such a port, so there is nothing to keep.
 */
record NetworkPort() implements Port {
  static final String NAME = "dibc";

  @Override
  public String answer(JsonNode message) {
    if (!message.path("method").asText().equals("bindPort")) {
      throw new Refused("this chain opens no IBC channel for the network vat");
    }
    return "true";
  }
}
