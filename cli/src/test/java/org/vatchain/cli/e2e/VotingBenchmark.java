package org.vatchain.cli.e2e;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Closer;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The pace under a standing backlog, on real CometBFT. {@code -Dvatchain.voting=0,500} gives the
 * milliseconds that are added before each of one validator's decisions.
 */
final class VotingBenchmark {
  private static final int ROUNDS = 3;
  private static final int IDLE_BLOCKS = 4;
  private static final int VALIDATORS = 4;
  private static final String FIGURES =
      " | Calls a second | Block | FinalizeBlock and Commit | Cores busy |";

  @TempDir Path directory;

  @Test
  void oneValidatorOnOneCoreAndOnAll() throws IOException {
    System.out.println("| Added voting | Node" + FIGURES);
    for (String millis :
        Splitter.on(',').split(System.getProperty("vatchain.voting", "0,500,2000"))) {
      int port = Shell.freePorts();
      Duration voting = Duration.ofMillis(Long.parseLong(millis));
      int calls = (int) (2 * voting.plusSeconds(1).toMillis());
      String allCores = "0-" + (Runtime.getRuntime().availableProcessors() - 1);
      ListMultimap<String, Backlog.Spell> spells = LinkedListMultimap.create();
      try (RelayedNode node = RelayedNode.start(directory, 1, port, voting).get(0);
          Backlog backlog = new Backlog(RelayedNode.grpcAddress(port), node.relay())) {
        spells.put("Idle", backlog.keep(0, IDLE_BLOCKS));
        backlog.keep(calls, (int) Duration.ofSeconds(18).dividedBy(voting.plusSeconds(1)));
        for (int round = 0; round < ROUNDS; round++) {
          for (String cores : List.of(allCores, "0")) {
            node.pin(cores);
            backlog.keep(calls, 2);
            spells.put("Cores " + cores, backlog.keep(calls, 5));
          }
        }
      }
      print("| " + millis + " ms ", spells);
    }
  }

  @Test
  void fourValidatorsOfWhichOneIsOdd() throws IOException {
    int port = Shell.freePorts();
    int calls = 600;
    ListMultimap<String, Backlog.Spell> spells = LinkedListMultimap.create();
    try (Closer all = Closer.create()) {
      List<RelayedNode> nodes = RelayedNode.start(directory, VALIDATORS, port, Duration.ZERO);
      nodes.forEach(node -> all.register(node::close));
      Backlog backlog = new Backlog(RelayedNode.grpcAddress(port), nodes.get(0).relay());
      all.register(backlog::close);
      RelayedNode odd = Iterables.getLast(nodes);

      spells.put("Idle", backlog.keep(0, 2 * IDLE_BLOCKS));
      backlog.keep(calls, 7 * VALIDATORS);
      for (int round = 0; round < ROUNDS; round++) {
        odd.relay().proposePace(null);
        spells.put("Like the others", backlog.keep(calls, 2 * VALIDATORS));
        odd.relay().proposePace(pace -> Math.max(5, (pace + 1) / 2));
        spells.put("Proposes the least pace", backlog.keep(calls, 2 * VALIDATORS));
        odd.relay().proposePace(pace -> Math.min(2000, 2 * pace));
        spells.put("Proposes the greatest", backlog.keep(calls, 2 * VALIDATORS));
      }
      odd.relay().proposePace(null);
      odd.halveShare();
      for (int round = 0; round < ROUNDS; round++) {
        spells.put("At half speed", backlog.keep(calls, 2 * VALIDATORS));
      }
    }
    System.out.println("| The fourth" + FIGURES);
    print("", spells);
  }

  private static void print(String heading, ListMultimap<String, Backlog.Spell> spells) {
    for (String name : spells.keySet()) {
      System.out.printf("%s| %s | %s |%n", heading, name, Backlog.Spell.medianOf(spells.get(name)));
    }
  }
}
