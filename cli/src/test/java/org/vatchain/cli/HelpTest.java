package org.vatchain.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class HelpTest {
  @Test
  void everyCommandShowsAnExampleOfItself() {
    List<CommandLine> commands = withSubcommands(Vatd.commandLine()).toList();

    assertThat(commands).hasSizeGreaterThan(60);
    assertThat(commands.stream().filter(command -> !showsExample(command)))
        .extracting(command -> command.getCommandSpec().qualifiedName())
        .isEmpty();
  }

  private static boolean showsExample(CommandLine command) {
    return Pattern.compile("(?s)\nExamples?:\n.*" + command.getCommandSpec().qualifiedName())
        .matcher(command.getUsageMessage(CommandLine.Help.Ansi.OFF))
        .find();
  }

  private static Stream<CommandLine> withSubcommands(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream().flatMap(HelpTest::withSubcommands));
  }
}
