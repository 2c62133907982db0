package org.vatchain.app.chain;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;
import org.vatchain.cdp.text.Text;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Report;
import org.vatchain.proto.v1.QueryConsoleResponse;

/** What an operator sees of each block: one line, after what its vats wrote. */
final class BlockLog {
  private static final Logger LOG = LoggerFactory.getLogger(Chain.class);
  private static final Logger VAT_LOG = LoggerFactory.getLogger("org.vatchain.vat");

  private static final int LINES_PER_BLOCK_MAX = 200;

  private static final int LABEL_CHARS_MAX = 64;
  private static final int HASH_DIGITS = 8;

  private final Consoles consoles = new Consoles();
  private volatile Level consoleLevel = Level.INFO;

  Consoles consoles() {
    return consoles;
  }

  void quietenConsoles() {
    consoleLevel = Level.DEBUG;
  }

  void console(long height, BlockOutput output) {
    int lines = 0;
    for (Report report : output.reports()) {
      if (report instanceof Report.Console written) {
        QueryConsoleResponse.Line.Builder line =
            QueryConsoleResponse.Line.newBuilder()
                .setHeight(height)
                .setVatId(written.id().toString())
                .setVatName(label(written.name()))
                .setLevel(label(written.level()))
                .setText(Consoles.shown(written.text()));
        consoles.add(line);
        if (++lines <= LINES_PER_BLOCK_MAX) {
          VAT_LOG
              .atLevel(consoleLevel)
              .log(
                  "{} ({}) {}: {}",
                  line.getVatName(),
                  line.getVatId(),
                  line.getLevel(),
                  line.getText());
        }
      } else if (report instanceof Report.VatEnded ended) {
        VAT_LOG.info(
            "{} ({}) ended: {}", label(ended.name()), ended.id(), Consoles.shown(ended.reason()));
      }
    }
    if (lines > LINES_PER_BLOCK_MAX) {
      VAT_LOG
          .atLevel(consoleLevel)
          .log("{} more console lines are left out", lines - LINES_PER_BLOCK_MAX);
    }
  }

  /** The pairs become fields of their own in a JSON log. */
  void committed(CommittedBlock block) {
    long millis = (block.finalizing().micros() + block.committing().micros()) / 1000;
    String appHash = Text.hex(block.appHash());
    LOG.atInfo()
        .addKeyValue("height", block.height())
        .addKeyValue("txs", block.txs())
        .addKeyValue("deliveries", block.output().deliveries())
        .addKeyValue("waiting", block.waiting())
        .addKeyValue("ms", millis)
        .addKeyValue("appHash", appHash)
        .log(
            "block {}  txs={} deliveries={} waiting={} ms={} hash={}",
            block.height(),
            block.txs(),
            block.output().deliveries(),
            block.waiting(),
            millis,
            appHash.substring(0, HASH_DIGITS));
  }

  private static String label(String text) {
    return Text.shorten(Consoles.shown(text), LABEL_CHARS_MAX);
  }
}
