package org.vatchain.cli;

import java.util.Arrays;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/**
 * A command's footer holds its examples. A group lists them for all its commands, so each is
 * written once, and a command with none of its own shows its share of the group's, or else all.
 */
final class HelpExamples {
  private HelpExamples() {}

  static void handDown(CommandSpec group) {
    UsageMessageSpec help = group.usageMessage();
    if (help.footerHeading().isEmpty()) {
      help.footerHeading("%nExamples:%n");
    }
    for (CommandLine child : group.subcommands().values()) {
      CommandSpec command = child.getCommandSpec();
      if (command.usageMessage().footer().length == 0) {
        String start = "  " + command.qualifiedName() + " ";
        String[] share =
            Arrays.stream(help.footer())
                .filter(example -> (example + " ").startsWith(start))
                .toArray(String[]::new);
        command.usageMessage().footer(share.length == 0 ? help.footer() : share);
      }
      handDown(command);
    }
  }
}
