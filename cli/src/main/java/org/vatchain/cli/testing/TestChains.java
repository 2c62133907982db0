package org.vatchain.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.net.InetAddresses;
import io.grpc.Status;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.vatchain.app.config.Home;
import org.vatchain.app.net.ByteBudget;
import org.vatchain.app.net.Listener;
import org.vatchain.app.net.RestListener;
import org.vatchain.app.net.RestReply;
import org.vatchain.app.net.RestRequest;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.node.dev.DevAccounts;

/**
 * Keeps the chains of running tests, and serves {@code link.js}: each POST to {@code
 * /SECRET/CHAIN/OPERATION} gets its {@code value} or its {@code error}, with the chain's news.
 */
final class TestChains implements RestListener.Service, AutoCloseable {
  private static final int OPEN_MAX = 64;
  private static final int BODY_BYTES_MAX = 4 << 20;
  private static final long UNSENT_BYTES_MAX = 256 << 20;

  private final Path directory;

  /** Whoever can call this can have any of the user's files bundled, and read it back. */
  private final String secret = UUID.randomUUID().toString();

  private final Map<String, ChainUnderTest> open = new ConcurrentHashMap<>();
  private final Listener listener;

  TestChains(Path directory) {
    this.directory = directory;
    try {
      listener =
          new RestListener(
              new InetSocketAddress(InetAddresses.forString("127.0.0.1"), 0),
              this,
              new RestListener.Limits(
                  OPEN_MAX,
                  BODY_BYTES_MAX,
                  new ByteBudget(UNSENT_BYTES_MAX),
                  Duration.ofMinutes(1)));
    } catch (IOException e) {
      throw new LocalFault("cannot listen on loopback", e);
    }
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + listener.port() + "/" + secret);
  }

  @Override
  public RestReply answer(RestRequest request) {
    List<String> path = Splitter.on('/').omitEmptyStrings().splitToList(request.path());
    if (path.size() != 3 || !path.get(0).equals(secret) || !path.get(1).matches("[0-9a-f-]{36}")) {
      throw Status.NOT_FOUND.withDescription("this serves only its own tests").asRuntimeException();
    }
    String id = path.get(1);
    ObjectNode reply = Json.object();
    try {
      reply.set(
          "value", run(id, path.get(2), Json.parse("the request", request.body().toStringUtf8())));
    } catch (BadInput | LocalFault e) {
      reply.put("error", e.getMessage());
    }
    Optional.ofNullable(open.get(id)).ifPresent(chain -> reply.set("news", chain.news()));
    return RestReply.json(200, reply.toString().getBytes(UTF_8));
  }

  @Override
  public ImmutableMap<String, String> commonHeaders() {
    return ImmutableMap.of();
  }

  @Override
  public void close() {
    listener.close();
    open.keySet().forEach(this::stop);
  }

  private JsonNode run(String id, String operation, JsonNode request) {
    if (operation.equals("start")) {
      return start(id, request);
    } else if (operation.equals("stop")) {
      stop(id);
      return NullNode.getInstance();
    }
    return Optional.ofNullable(open.get(id))
        .orElseThrow(() -> new BadInput("the chain was stopped when its test ended"))
        .run(operation, request);
  }

  private JsonNode start(String id, JsonNode request) {
    if (open.size() >= OPEN_MAX) {
      throw new BadInput("at most " + OPEN_MAX + " chains run at once");
    }
    Coins coins = Coins.parse(request.path("coins").asText(DemoChain.FUNDS.toString()));
    open.put(id, new ChainUnderTest(new Home(directory.resolve(id)), coins));
    ObjectNode accounts = Json.object();
    DemoChain.ACCOUNTS.forEach(
        name -> accounts.put(name, DevAccounts.key(name).address().toString()));
    return accounts;
  }

  private void stop(String id) {
    Optional.ofNullable(open.remove(id)).ifPresent(ChainUnderTest::close);
    Directories.delete(directory.resolve(id));
  }
}
