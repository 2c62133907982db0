package org.vatchain.cli.forensics;

import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.node.CometOption;
import org.vatchain.cli.terminal.Output;
import org.vatchain.node.cometbft.CometRollback;
import org.vatchain.node.home.Checkup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code vatd rollback}. */
@Command(
    name = "rollback",
    description = {
      "Rewind a stopped node.",
      "The host, the kernel, every vat and CometBFT go back together, and the next start runs the"
          + " later blocks again. No block is deleted, and nothing is signed twice. If it is"
          + " interrupted, the next start finishes it."
    },
    footer = {"  vatd rollback", "  vatd rollback --height 1200 --home net/node3"})
public final class RollbackCommand implements Runnable {
  @Option(
      names = "--height",
      paramLabel = "H",
      description = "The last block to keep, up to ten back (default: undo the last block).")
  private @Nullable Long height;

  @Mixin private CometOption comet;
  @Mixin private HomeOption homeOption;
  @Mixin private Output output;

  @Override
  public void run() {
    Home home = homeOption.initialized();
    Long target = Checkup.of(home, homeOption::command).rollbackHeight(height);
    CometRollback.Result result =
        CometRollback.run(home, AppConfig.read(home.appToml()), comet::binary, target);
    String appHash = Text.hex(result.appHash());
    String rerun =
        result.lastBlock() == null
            ? "CometBFT keeps no blocks in this home. If it has another, run \"cometbft rollback\" there."
            : "The next start runs the blocks up to " + result.lastBlock() + " again.";
    output.print(
        Json.object()
            .put("from", result.from())
            .put("height", result.height())
            .put("appHash", appHash)
            .put("lastBlock", result.lastBlock()),
        "The node is back at height %s, with the app hash %s.\n%s"
            .formatted(result.height(), appHash, rerun));
  }
}
