package org.vatchain.app.chain;

import java.time.Duration;
import java.util.HexFormat;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.proto.abci.ResponseFinalizeBlock;
import org.vatchain.app.proto.v1.QueryConsoleResponse;
import org.vatchain.app.text.Text;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Report;

/** What an operator sees of each block: one line, after what its vats wrote. */
final class BlockLog {
  private static final Logger LOG = LoggerFactory.getLogger(Chain.class);
  private static final Logger VAT_LOG = LoggerFactory.getLogger("org.vatchain.vat");

  private static final int LINES_PER_BLOCK_MAX = 200;
  private static final int LINE_CHARS_MAX = 2000;
  private static final int LABEL_CHARS_MAX = 64;

  private final Consoles consoles = new Consoles();

  Consoles consoles() {
    return consoles;
  }

  void console(long height, BlockOutput output) {
    int lines = 0;
    for (Report report : output.reports()) {
      if (report instanceof Report.Console written) {
        QueryConsoleResponse.Line.Builder line =
            QueryConsoleResponse.Line.newBuilder()
                .setHeight(height)
                .setVatId(written.id().toString())
                .setVatName(shown(written.name(), LABEL_CHARS_MAX))
                .setLevel(shown(written.level(), LABEL_CHARS_MAX))
                .setText(shown(written.text(), LINE_CHARS_MAX));
        consoles.add(line);
        if (++lines <= LINES_PER_BLOCK_MAX) {
          VAT_LOG.info(
              "{} ({}) {}: {}",
              line.getVatName(),
              line.getVatId(),
              line.getLevel(),
              line.getText());
        }
      } else if (report instanceof Report.VatEnded ended) {
        VAT_LOG.info(
            "{} ({}) ended: {}",
            shown(ended.name(), LABEL_CHARS_MAX),
            ended.id(),
            shown(ended.reason(), LINE_CHARS_MAX));
      }
    }
    if (lines > LINES_PER_BLOCK_MAX) {
      VAT_LOG.info("{} more console lines are left out", lines - LINES_PER_BLOCK_MAX);
    }
  }

  void committed(long height, ResponseFinalizeBlock response, BlockOutput output, Duration took) {
    LOG.info(
        "block {}  txs={} deliveries={} waiting={} ms={} hash={}",
        height,
        response.getTxResultsCount(),
        output.deliveries(),
        output.inboundLength() + output.backlog(),
        took.toMillis(),
        HexFormat.of().withUpperCase().formatHex(response.getAppHash().toByteArray(), 0, 4));
  }

  private static String shown(String text, int charsMax) {
    // Escaping can lengthen the text sixfold.
    return Text.shorten(Text.escape(Text.shorten(text, charsMax)), charsMax);
  }
}
