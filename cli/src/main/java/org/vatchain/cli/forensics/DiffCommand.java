package org.vatchain.cli.forensics;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.terminal.Output;
import org.vatchain.node.forensics.Comparison;
import org.vatchain.node.forensics.Diff;
import org.vatchain.node.forensics.HomeReplica;
import org.vatchain.node.forensics.Replica;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd diff}. */
@Command(
    name = "diff",
    description = {
      "Find where two nodes first disagree.",
      "Two homes tell the block, the vat, the delivery and the key, and their nodes may be running."
          + " A gRPC address tells the block and the vat. The exit status is 3 if they differ."
    },
    footer = {
      "  vatd diff net/node0 net/node3",
      "  vatd diff ~/.vatd b.example:9090 --output json"
    })
public final class DiffCommand implements Callable<Integer> {
  @Parameters(index = "0", paramLabel = "A", description = "A node's home, or its gRPC address.")
  private String first;

  @Parameters(index = "1", paramLabel = "B", description = "Another.")
  private String second;

  @Mixin private Output output;

  @Override
  public Integer call() {
    try (Replica a = open(first);
        Replica b = open(second)) {
      Comparison comparison = Diff.between(a, b);
      output.print(Findings.json(comparison), ComparisonText.of(comparison, a.name(), b.name()));
      return comparison.agree() ? 0 : Findings.FOUND;
    }
  }

  private static Replica open(String source) {
    if (Files.isDirectory(Path.of(source))) {
      return HomeReplica.open(new Home(Path.of(source)));
    } else if (!source.contains(":")) {
      throw new BadInput(Text.quote(source) + " is neither a directory nor a host:port");
    }
    return GrpcReplica.connect(AppConfig.address(source));
  }
}
