package org.vatchain.cli;

import java.util.List;
import java.util.stream.Stream;
import org.vatchain.app.release.Version;
import org.vatchain.cli.author.CheckCommand;
import org.vatchain.cli.author.NewCommand;
import org.vatchain.cli.author.VendorCommand;
import org.vatchain.cli.code.BundleCommand;
import org.vatchain.cli.forensics.DiffCommand;
import org.vatchain.cli.forensics.RollbackCommand;
import org.vatchain.cli.forensics.VerifyCommand;
import org.vatchain.cli.genesis.ExportCommand;
import org.vatchain.cli.genesis.GenesisCommand;
import org.vatchain.cli.keys.KeysCommand;
import org.vatchain.cli.node.CometCommand;
import org.vatchain.cli.node.DevCommand;
import org.vatchain.cli.node.InitCommand;
import org.vatchain.cli.node.JoinCommand;
import org.vatchain.cli.node.RunCommand;
import org.vatchain.cli.node.StartCommand;
import org.vatchain.cli.query.QueryCommand;
import org.vatchain.cli.query.StatusCommand;
import org.vatchain.cli.snapshots.SnapshotsCommand;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cli.terminal.Logging;
import org.vatchain.cli.testing.TestCommand;
import org.vatchain.cli.testnet.TestnetCommand;
import org.vatchain.cli.tx.TxCommand;
import org.vatchain.cli.worker.WorkerCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point. A failure is one line on stderr: exit status 2 for usage, and 1 otherwise. */
@Command(
    name = "vatd",
    description = "Vatchain: a Cosmos chain that runs its contracts in parallel.",
    footer = {
      "  vatd new guestbook",
      "  vatd dev",
      "  vatd tx call counter increment 5 --from alice",
      "  vatd testnet up --validators 4 --home net"
    })
public final class Vatd {
  private static final List<Class<?>> COMMANDS =
      List.of(
          NewCommand.class,
          CheckCommand.class,
          VendorCommand.class,
          DevCommand.class,
          TestCommand.class,
          RunCommand.class,
          BundleCommand.class,
          TxCommand.class,
          QueryCommand.class,
          StatusCommand.class,
          KeysCommand.class,
          InitCommand.class,
          JoinCommand.class,
          GenesisCommand.class,
          ExportCommand.class,
          StartCommand.class,
          WorkerCommand.class,
          SnapshotsCommand.class,
          DiffCommand.class,
          RollbackCommand.class,
          VerifyCommand.class,
          CometCommand.class,
          TestnetCommand.class,
          CompletionCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      order = 1002,
      description = "Show this help.")
  boolean help;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Print the version.")
  boolean version;

  public static void main(String[] arguments) {
    System.exit(execute(arguments));
  }

  /** Runs one command, and returns its exit status. */
  public static int execute(String... arguments) {
    if (arguments.length > 0 && arguments[0].equals("help")) {
      return execute(
          Stream.concat(Stream.of(arguments).skip(1), Stream.of("--help")).toArray(String[]::new));
    }
    return commandLine(arguments).execute(arguments);
  }

  /** The parser for these arguments. With none, it knows every command. */
  static CommandLine commandLine(String... arguments) {
    CommandLine vatd = new CommandLine(new Vatd());
    vatd.getCommandSpec().version(Version.NAME + " " + Version.RELEASE);
    List<String> words = List.of(arguments);
    if (!words.equals(List.of("--version"))) {
      // The completion script describes every command.
      CommandTree.grow(vatd, COMMANDS, words.indexOf("completion") == 0 ? List.of() : words);
    }
    Converters.register(vatd);
    HelpExamples.handDown(vatd.getCommandSpec());
    return vatd.setCaseInsensitiveEnumValuesAllowed(true)
        // An argument for a vat may well begin with @.
        .setExpandAtFiles(false)
        .setUsageHelpWidth(100)
        .setUsageHelpLongOptionsMaxWidth(32)
        .setParameterExceptionHandler((error, _arguments) -> Failures.usage(error))
        .setExecutionStrategy(Vatd::runWithProgress)
        .setExecutionExceptionHandler((error, _command, _parsed) -> Failures.report(error));
  }

  @Option(
      names = {"--log-level", "--log_level"},
      paramLabel = "LEVEL",
      scope = ScopeType.INHERIT,
      order = 1000,
      description = "error, warn, info (the default) or debug.")
  void setLogLevel(Logging.Verbosity verbosity) {
    Logging.setVerbosity(verbosity);
  }

  @Option(
      names = {"--log-format", "--log_format"},
      paramLabel = "text|json",
      scope = ScopeType.INHERIT,
      order = 1001,
      description = "How logs are written, on stderr.")
  void setLogFormat(Logging.Format format) {
    Logging.setFormat(format);
  }

  private static int runWithProgress(CommandLine.ParseResult parsed) {
    Activity.begin();
    try {
      return new CommandLine.RunLast().execute(parsed);
    } finally {
      Activity.end();
    }
  }
}
