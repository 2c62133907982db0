package org.vatchain.cli.query;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.cli.NodeOption;
import org.vatchain.cli.Session;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cli.terminal.OutcomeText;
import org.vatchain.cli.terminal.Output;
import org.vatchain.cli.terminal.Printed;
import org.vatchain.client.grpc.ConsoleReader;
import org.vatchain.proto.v1.QueryConsoleResponse;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd query console}. */
@Command(name = "console", description = "What vats have logged lately, as this node saw it.")
final class ConsoleQuery implements Runnable {
  private static final Duration FOLLOW_INTERVAL = Duration.ofMillis(300);

  @Parameters(paramLabel = "VAT", arity = "0..1", description = "A name or id (default: all).")
  private String vat = "";

  @Option(
      names = {"-f", "--follow"},
      description = "Keep printing lines as they come.")
  private boolean follows;

  @Option(names = "--errors", description = "Only errors and their places, which any node tells.")
  private boolean onlyErrors;

  @Option(
      names = "--monitor",
      paramLabel = "ADDR",
      description = "Where a real node shows them (default: the home's monitor.address).")
  private @Nullable HostAndPort monitor;

  @Mixin private NodeOption node;
  @Mixin private Output output;

  @Override
  public void run() {
    try (Session session = node.open()) {
      ConsoleReader console =
          new ConsoleReader(session.node(), Optional.ofNullable(monitor).or(session::monitor));
      long last = printAfter(0, console);
      Activity.end();
      while (follows && !System.out.checkError()) {
        Uninterruptibles.sleepUninterruptibly(FOLLOW_INTERVAL);
        last = printAfter(last, console);
      }
    }
  }

  /** Returns the sequence number of the last line so far. */
  private long printAfter(long sequence, ConsoleReader console) {
    List<QueryConsoleResponse.Line> lines =
        onlyErrors ? console.node().vats().errors(vat, sequence) : console.lines(vat, sequence);
    for (QueryConsoleResponse.Line line : lines) {
      output.print(Printed.of(line), line.getHeight() + " " + OutcomeText.consoleLine(line));
      sequence = line.getSequence();
    }
    return sequence;
  }
}
