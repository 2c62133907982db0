package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import org.vatchain.cdp.TextMessages;
import org.vatchain.cdp.text.Json;

/** A subscription to blocks' events, over CometBFT's WebSocket. */
final class Subscription implements AutoCloseable {
  private final TextMessages messages = new TextMessages();
  private final WebSocket socket;

  Subscription(String rpc, String condition) {
    URI address = URI.create(rpc.replaceFirst("^http", "ws")).resolve("/websocket");
    socket = HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(address, messages).join();
    ObjectNode request =
        Json.object().put("jsonrpc", "2.0").put("id", 1).put("method", "subscribe");
    request.putObject("params").put("query", "tm.event='NewBlockEvents' AND " + condition);
    socket.sendText(request.toString(), true).join();
    assertThat(next()).hasToString("{}");
  }

  /** The height of the next block that meets the condition. */
  String nextHeight() {
    return next().at("/data/value/height").asText();
  }

  @Override
  public void close() {
    socket.abort();
  }

  private JsonNode next() {
    return messages.next().path("result");
  }
}
