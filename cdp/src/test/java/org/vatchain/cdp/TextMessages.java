package org.vatchain.cdp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.WebSocket;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.text.Json;

/** Gathers the whole messages that a WebSocket brings. */
public final class TextMessages implements WebSocket.Listener {
  private static final long PATIENCE_MINUTES = 4;

  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
  private final StringBuilder partial = new StringBuilder();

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

  public JsonNode next() {
    try {
      String message = messages.poll(PATIENCE_MINUTES, TimeUnit.MINUTES);
      return Json.parse("a message", requireNonNull(message, "no message came"));
    } catch (InterruptedException e) {
      throw new AssertionError("no message came", e);
    }
  }
}
