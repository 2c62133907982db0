package org.vatchain.app.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.io.Closer;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.text.Text;

/** The HTTP server, to clients on plain sockets. */
@Timeout(60)
class RestListenerTest {
  private static final int BODY_BYTES_MAX = 4 << 20;
  private static final byte[] LARGE = new byte[8 << 20];
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final String STALLED_HEAD = "GET / HTTP/1.1\r\nHost: node\r\nX-Slow: ";
  private static final String STALLED_BODY = post(1000);

  /** Says back the parameters and the size of the body. */
  private static final class Echo implements RestListener.Service {
    @Override
    public RestReply answer(RestRequest request) {
      return switch (request.path()) {
        case "/large" -> RestReply.json(200, LARGE);
        case "/slow" -> {
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(900));
          yield RestReply.json(200, "done".getBytes(UTF_8));
        }
        default ->
            RestReply.json(
                200, (request.parameters() + " " + request.body().size()).getBytes(UTF_8));
      };
    }

    @Override
    public ImmutableMap<String, String> commonHeaders() {
      return ImmutableMap.of("X-Common", "yes");
    }

    @Override
    public Optional<Function<Consumer<String>, WebSocketLink.Peer>> webSockets() {
      return Optional.of(
          send ->
              new WebSocketLink.Peer() {
                @Override
                public void receive(String message) {
                  send.accept(message);
                }

                @Override
                public void closed() {}
              });
    }
  }

  private final Closer closer = Closer.create();
  private int port;

  @AfterEach
  void close() throws IOException {
    closer.close();
  }

  @Test
  void aThousandClientsKeepTheirConnectionsAndGetTheirOwnAnswers() throws IOException {
    start(LONG, 1 << 20);
    List<Client> clients = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      clients.add(new Client());
    }
    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < clients.size(); i++) {
        clients.get(i).send(get("/?client=" + i + "&round=" + round));
      }
      for (int i = 0; i < clients.size(); i++) {
        assertThat(clients.get(i).reply())
            .endsWith("{client=[" + i + "], round=[" + round + "]} 0");
      }
    }
  }

  @Test
  void stalledClientsDelayNobody() throws IOException {
    start(LONG, 1L << 40);
    for (int i = 0; i < 20; i++) {
      new Client().send(STALLED_HEAD);
      new Client().send(STALLED_BODY);
      Client reader = new Client();
      reader.send(get("/large"));
      assertThat(reader.head()).startsWith("HTTP/1.1 200");
    }
    assertThat(new Client().ask(post(3) + "abc")).endsWith("{} 3");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aClientThatDripsIsHungUpOn(boolean inBody) throws IOException {
    start(Duration.ofMillis(300), 1 << 20);
    Client client = new Client();
    client.send(inBody ? STALLED_BODY : STALLED_HEAD);
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 500; i++) {
                client.send("a");
                Thread.sleep(20);
              }
            })
        .isInstanceOf(SocketException.class);
  }

  @Test
  void aWebSocketOutlastsThePatienceForARequest() throws Exception {
    start(Duration.ofMillis(400), 1 << 20);
    CompletableFuture<String> echo = new CompletableFuture<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
            echo.complete(text.toString());
            return echo;
          }
        };
    WebSocket socket =
        HttpClient.newHttpClient()
            .newWebSocketBuilder()
            .buildAsync(URI.create("ws://127.0.0.1:" + port + "/websocket"), listener)
            .join();

    socket.sendPing(ByteBuffer.allocate(0)).join();
    Thread.sleep(900);
    socket.sendText("still here", true).join();
    assertThat(echo).succeedsWithin(Duration.ofSeconds(10)).isEqualTo("still here");
  }

  @Test
  void theNodesOwnTimeIsNotTheClients() throws IOException {
    start(Duration.ofMillis(400), 1 << 20);
    assertThat(new Client().ask(get("/slow"))).endsWith("done");
  }

  @Test
  void anAnswerThatIsNotTakenHoldsItsRoomOnlyForATime() throws Exception {
    start(Duration.ofSeconds(1), LARGE.length);
    Client reader = new Client();
    reader.send(get("/large"));
    assertThat(reader.head()).startsWith("HTTP/1.1 200");
    assertThat(new Client().ask(get("/large"))).contains("429", "busy with large answers");
    assertThat(new Client().ask(get("/"))).endsWith("{} 0");
    while (!new Client().ask(get("/large")).startsWith("HTTP/1.1 200")) {
      Thread.sleep(200);
    }
  }

  @Test
  void bodiesAreBoundedAloneAndTogether() throws Exception {
    start(LONG, 1 << 20);
    String largest = post(BODY_BYTES_MAX) + "a".repeat(BODY_BYTES_MAX);
    Client client = new Client();
    assertThat(client.ask(post(BODY_BYTES_MAX + 1) + "a".repeat(BODY_BYTES_MAX + 1)))
        .contains("400", "the request is over 4194304 bytes");

    List<Client> holders = new ArrayList<>();
    while (client.ask(largest).startsWith("HTTP/1.1 200")) {
      holders.add(new Client());
      Iterables.getLast(holders).send(largest.substring(0, largest.length() - 1));
    }
    assertThat(holders).hasSizeBetween(4, 8);
    assertThat(client.ask(post(3) + "abc")).endsWith("{} 3");

    for (Client holder : holders) {
      holder.socket.close();
    }
    String reply = client.ask(largest);
    while (!reply.startsWith("HTTP/1.1 200")) {
      assertThat(reply).contains("429", "busy with large requests");
      reply = client.ask(largest);
    }
  }

  @Test
  void aQueryNeedsNoMoreEscapesThanGoAsks() throws IOException {
    start(LONG, 1 << 20);
    assertThat(new Client().ask(get("/?query=tx.height>=1+AND+a.b='c|\"d\"'&x=%3C<{^}")))
        .endsWith("{query=[tx.height>=1 AND a.b='c|\"d\"'], x=[<<{^}]} 0");
  }

  @Test
  void everyRefusalIsJson() throws IOException {
    start(LONG, 1 << 20);
    for (String request :
        List.of(
            get("/?a=%zz"),
            get("/?a=%ff"),
            get("/%zz"),
            get("/../a"),
            get("/a b"),
            get("/" + "a".repeat(33 << 10)),
            "DELETE / HTTP/1.1\r\nAccept: text/html\r\n\r\n",
            "GET / HTTP/1.1\r\nHost: node\r\nX-Long: " + "a".repeat(33 << 10) + "\r\n\r\n",
            "GET / HTTP/1.1\r\nHost: a b\r\n\r\n",
            "POST / HTTP/1.1\r\nHost: node\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
            "GET / HTTP/7.0\r\n\r\n",
            "\26\3\1\2\0\1")) {
      assertThat(new Client().ask(request))
          .as(Text.quote(request))
          .contains("Content-Type: application/json", "X-Common: yes")
          .containsPattern("\r\n\r\n\\{\"code\":3,\"message\":\".+\",\"details\":\\[]}$");
    }
  }

  private void start(Duration patience, long unsentBytesMax) throws IOException {
    RestListener listener =
        new RestListener(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            new Echo(),
            new RestListener.Limits(2, BODY_BYTES_MAX, new ByteBudget(unsentBytesMax), patience));
    closer.register(listener::close);
    port = listener.port();
  }

  private static String get(String target) {
    return "GET " + target + " HTTP/1.1\r\nHost: node\r\n\r\n";
  }

  private static String post(int bodyBytes) {
    return "POST / HTTP/1.1\r\nHost: node\r\nContent-Length: " + bodyBytes + "\r\n\r\n";
  }

  /** One connection, which never tries again. */
  private final class Client {
    private final Socket socket =
        closer.register(new Socket(InetAddress.getLoopbackAddress(), port));
    private final InputStream in = new BufferedInputStream(socket.getInputStream());

    Client() throws IOException {
      socket.setSoTimeout(20_000);
    }

    void send(String text) throws IOException {
      socket.getOutputStream().write(text.getBytes(UTF_8));
    }

    String ask(String request) throws IOException {
      send(request);
      return reply();
    }

    String head() throws IOException {
      StringBuilder head = new StringBuilder();
      while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
        int next = in.read();
        assertThat(next).as("the byte after \"%s\"", head).isNotNegative();
        head.append((char) next);
      }
      return head.toString();
    }

    String reply() throws IOException {
      String head = head();
      int length = Integer.parseInt(head.replaceFirst("(?s).*Content-Length: ([0-9]+).*", "$1"));
      return head + new String(in.readNBytes(length), UTF_8);
    }
  }
}
