package org.vatchain.cli;

import com.google.common.base.Throwables;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cli.terminal.Logging;
import org.vatchain.cli.terminal.Printable;
import picocli.CommandLine;

/** How a failed command ends: with one line, unless the failure is a bug of ours. */
public final class Failures {
  private static final Logger log = LoggerFactory.getLogger("vatd");

  private Failures() {}

  /** The cause in a user's terms, if it is {@link BadInput} or a {@link LocalFault}. */
  public static Optional<String> explain(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .filter(cause -> cause instanceof BadInput || cause instanceof LocalFault)
        .findFirst()
        .map(Throwable::getMessage);
  }

  /** Returns the exit status. */
  public static int report(Throwable failure) {
    Optional<String> cause = explain(failure);
    if (cause.isPresent()) {
      log.debug("the command failed", failure);
    } else {
      log.error("this is a bug in vatd", failure);
    }
    say(cause.orElse(failure.toString()));
    return 1;
  }

  static int usage(CommandLine.ParameterException error) {
    CommandLine command = error.getCommandLine();
    String message = String.valueOf(error.getMessage());
    if (message.startsWith("Missing required subcommand")) {
      command.usage(System.err);
      return 2;
    }
    List<String> near =
        error instanceof CommandLine.UnmatchedArgumentException unmatched
            ? unmatched.getSuggestions()
            : List.of();
    say(
        message.replaceFirst("^Error: ", "")
            + (near.isEmpty() ? "" : "; did you mean " + near.get(0) + "?")
            + " (see %s --help)".formatted(command.getCommandSpec().qualifiedName()));
    return 2;
  }

  private static void say(String message) {
    if (Logging.isJson()) {
      log.error("{}", message);
    } else {
      System.err.println("vatd: " + Printable.oneLine(message));
    }
  }
}
