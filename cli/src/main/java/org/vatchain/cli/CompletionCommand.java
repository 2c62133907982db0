package org.vatchain.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code vatd completion}. */
@Command(
    name = "completion",
    description = "Print a completion script for bash and zsh.",
    footer = "  source <(vatd completion)")
final class CompletionCommand implements Runnable {
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    System.out.print(AutoComplete.bash("vatd", spec.root().commandLine()));
  }
}
