package org.vatchain.cli.e2e;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.text.Json;

/** A subscription to blocks' events, over CometBFT's WebSocket. */
final class Subscription implements WebSocket.Listener, AutoCloseable {
  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
  private final StringBuilder partial = new StringBuilder();
  private final WebSocket socket;

  Subscription(String rpc, String condition) throws InterruptedException {
    URI address = URI.create(rpc.replaceFirst("^http", "ws")).resolve("/websocket");
    socket = HttpClient.newHttpClient().newWebSocketBuilder().buildAsync(address, this).join();
    ObjectNode request =
        Json.object().put("jsonrpc", "2.0").put("id", 1).put("method", "subscribe");
    request.putObject("params").put("query", "tm.event='NewBlockEvents' AND " + condition);
    socket.sendText(request.toString(), true).join();
    assertThat(next()).hasToString("{}");
  }

  /** The height of the next block that meets the condition. */
  String nextHeight() throws InterruptedException {
    return next().at("/data/value/height").asText();
  }

  @Override
  public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
    partial.append(text);
    if (last) {
      messages.add(partial.toString());
      partial.setLength(0);
    }
    from.request(1);
    return null;
  }

  @Override
  public void close() {
    socket.abort();
  }

  private JsonNode next() throws InterruptedException {
    String message = messages.poll(Shell.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    return Json.parse("a message", requireNonNull(message, "no message came")).path("result");
  }
}
