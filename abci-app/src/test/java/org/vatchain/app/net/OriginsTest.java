package org.vatchain.app.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Socket;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OriginsTest {
  @ParameterizedTest
  @CsvSource({
    "LOCAL, rebound.example:26657, 403",
    "LOCAL, localhost.example, 403",
    "LOCAL, 127.0.0.1.example, 403",
    "LOCAL, LocalHost:26657, 200",
    "LOCAL, dapp.localhost, 200",
    "LOCAL, 127.0.0.1:26657, 200",
    "LOCAL, [::1]:26657, 200",
    "LOCAL, devbox:26657, 200",
    "ANY, rebound.example, 200",
    "OWN, node.example, 200"
  })
  void overLoopbackADevChainAnswersNoNameThatOthersControl(Origins origins, String host, int status)
      throws IOException {
    InetAddress devbox =
        InetAddress.getByAddress("devbox", InetAddress.getLoopbackAddress().getAddress());

    assertThat(get(origins, devbox, host)).startsWith("HTTP/1.1 " + status);
  }

  @Test
  void atAnotherAddressItAnswersAnyName() throws IOException {
    Optional<InetAddress> own =
        NetworkInterface.networkInterfaces()
            .flatMap(NetworkInterface::inetAddresses)
            .filter(address -> address instanceof Inet4Address && !address.isLoopbackAddress())
            .findFirst();
    assumeTrue(own.isPresent(), "this machine has only loopback");

    assertThat(get(Origins.LOCAL, own.orElseThrow(), "chain.example")).startsWith("HTTP/1.1 200");
  }

  private static String get(Origins origins, InetAddress address, String host) throws IOException {
    RestListener.Limits limits =
        new RestListener.Limits(1, 1024, new ByteBudget(1 << 20), Duration.ofSeconds(30));
    try (RestListener listener =
            new RestListener(new InetSocketAddress(address, 0), new Empty(origins), limits);
        Socket socket = new Socket(address, listener.port())) {
      String request = "GET /?tx=0x00 HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n";
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  private record Empty(Origins origins) implements RestListener.Service {
    @Override
    public RestReply answer(RestRequest request) {
      return RestReply.json(200, "{}".getBytes(UTF_8));
    }

    @Override
    public ImmutableMap<String, String> commonHeaders() {
      return ImmutableMap.of();
    }
  }
}
