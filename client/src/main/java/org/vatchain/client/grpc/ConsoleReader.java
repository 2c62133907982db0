package org.vatchain.client.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.HostAndPort;
import com.google.protobuf.util.JsonFormat;
import io.grpc.Status;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.proto.v1.QueryConsoleResponse;

/**
 * Reads what vats have logged. A dev chain tells any client, and a real node only its monitor.
 *
 * @param monitor where that listens, if it is known
 */
public record ConsoleReader(NodeClient node, Optional<HostAndPort> monitor) {
  private static final int TIMEOUT_MILLIS = 10_000;

  /** Above the most lines that a node gives at once, with every character escaped. */
  private static final int ANSWER_BYTES_MAX = 8 << 20;

  /** The lines after sequence number {@code after}: of one vat or, if that is empty, of all. */
  public List<QueryConsoleResponse.Line> lines(String vat, long after) {
    try {
      return node.vats().console(vat, after);
    } catch (BadInput refusal) {
      if (Status.fromThrowable(refusal).getCode() != Status.Code.PERMISSION_DENIED) {
        throw refusal;
      }
      return ask(
          monitor.orElseThrow(
              () ->
                  new BadInput(
                      refusal.getMessage()
                          + "; give --monitor, or the node's --home without --grpc, or ask for --errors alone")),
          "/vatchain/v1/console?vat=" + URLEncoder.encode(vat, UTF_8) + "&after=" + after);
    }
  }

  /** All of a vat's lines or, from a node that keeps them to itself, its errors. */
  public List<QueryConsoleResponse.Line> linesOrErrors(String vat) {
    try {
      return lines(vat, 0);
    } catch (BadInput | LocalFault notShown) {
      return node.vats().errors(vat, 0);
    }
  }

  private static List<QueryConsoleResponse.Line> ask(HostAndPort monitor, String path) {
    try {
      var connection = URI.create("http://" + monitor + path).toURL().openConnection();
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      try (InputStream body = connection.getInputStream()) {
        QueryConsoleResponse.Builder answer = QueryConsoleResponse.newBuilder();
        JsonFormat.parser()
            .ignoringUnknownFields()
            .merge(new String(body.readNBytes(ANSWER_BYTES_MAX), UTF_8), answer);
        return answer.getLinesList();
      }
    } catch (IOException e) {
      throw new LocalFault(
          "no monitor answers at " + monitor + "; give its address with --monitor", e);
    }
  }
}
