package org.vatchain.node.cometbft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteStreams;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class CometConsensusTest {
  /** A real CometBFT would need blocks full of large transactions to say as much. */
  @Test
  void stopsReadingASearchThatIsTooLarge() throws IOException {
    byte[] answer = ("{\"result\":{\"txs\":[]" + " ".repeat(8 << 20) + "}}").getBytes(UTF_8);
    try (ServerSocket rpc = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      CompletableFuture<Void> served = CompletableFuture.runAsync(() -> serve(rpc, answer));
      CometConsensus comet =
          new CometConsensus(URI.create("http://127.0.0.1:" + rpc.getLocalPort()));
      assertThatThrownBy(() -> comet.search("tx.height>0", 1, 100, false))
          .hasMessageContaining("ask for a smaller page");
      served.cancel(false);
    }
  }

  private static void serve(ServerSocket rpc, byte[] answer) {
    try (Socket socket = rpc.accept()) {
      socket
          .getOutputStream()
          .write(
              ("HTTP/1.1 200 OK\r\nContent-Length: " + answer.length + "\r\n\r\n").getBytes(UTF_8));
      socket.getOutputStream().write(answer);
      ByteStreams.exhaust(socket.getInputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
