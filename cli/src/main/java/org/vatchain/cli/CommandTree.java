package org.vatchain.cli;

import com.google.common.collect.Lists;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/**
 * Builds only the branch of commands that some arguments name. Reading the annotations of them all
 * would be most of the time that a query takes.
 */
final class CommandTree {
  private CommandTree() {}

  /** Gives a group the command that the first word names or, if it names none, all of them. */
  static void grow(
      CommandLine group, List<? extends AnnotatedElement> commands, List<String> words) {
    List<? extends AnnotatedElement> named =
        commands.stream()
            .filter(command -> !words.isEmpty() && isNamed(command, words.get(0)))
            .toList();
    List<String> rest = named.isEmpty() ? List.of() : words.subList(1, words.size());
    for (AnnotatedElement command : named.isEmpty() ? commands : named) {
      CommandLine branch = new CommandLine(command);
      group.addSubcommand(branch);
      if (command instanceof Class<?> type && type.isAnnotationPresent(Subcommands.class)) {
        List<AnnotatedElement> below = new ArrayList<>(CommandLine.getCommandMethods(type, null));
        below.addAll(List.of(type.getAnnotation(Subcommands.class).value()));
        grow(branch, below, rest);
      }
    }
  }

  private static boolean isNamed(AnnotatedElement command, String word) {
    Command declared = command.getAnnotation(Command.class);
    return Lists.asList(declared.name(), declared.aliases()).contains(word)
        || (command instanceof Method method && method.getName().equals(word));
  }
}
