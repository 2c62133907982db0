package org.vatchain.app.simulation;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.util.Random;
import java.util.SplittableRandom;
import org.vatchain.cdp.disk.Directories;

/**
 * Runs one random chain on an undisturbed node and on two that suffer random faults. All of it
 * happens on the calling thread and follows from the seed, so a failure can be replayed.
 */
final class Simulation {
  private static final int REPLICAS = 2;

  private Simulation() {}

  /** Throws an {@link AssertionError} that names the seed, if any replica goes wrong. */
  @CanIgnoreReturnValue
  static Multiset<Event> run(long seed, Path scratch) {
    Path directory = scratch.resolve("seed" + seed);
    Multiset<Event> events = EnumMultiset.create(Event.class);
    // Random's first values hardly differ between neighbouring seeds.
    Random random = new Random(new SplittableRandom(seed).nextLong());
    try {
      Script script = new Script(seed, random);
      events.add(Event.JAVASCRIPT_CHAIN, script.hasJavaScript() ? 1 : 0);
      Canon canon = Canon.run(script, lastHeight(script, random), directory.resolve("canon"));
      events.add(Event.SLASH, canon.count("slash"));
      events.add(Event.UNBONDING, canon.count("complete_unbonding"));
      events.add(Event.REWARD, canon.count("withdraw_rewards"));
      events.add(Event.TALLY, canon.count("active_proposal"));
      events.add(Event.ALLOWANCE, canon.count("set_feegrant"));
      events.add(Event.VAT_PAUSED, canon.count("vat_paused"));
      events.add(Event.VAT_RESUMED, canon.count("vat_resumed"));
      events.add(Event.VAT_EVENT, canon.count("vat.wgate"));
      events.add(Event.CHILD_ENDED, canon.count(Simulation::endsAChild));
      for (int i = 0; i < REPLICAS; i++) {
        try (Replica replica =
            new Replica(random, canon, directory.resolve("replica" + i), events)) {
          torment(replica, script, canon.blocks().size(), random);
        }
      }
      return events;
    } catch (RuntimeException | AssertionError e) {
      throw new AssertionError("seed " + seed + " failed after " + events, e);
    } finally {
      Directories.delete(directory);
    }
  }

  private static boolean endsAChild(org.vatchain.proto.abci.Event event) {
    return event.getType().equals("vat_ended") && event.getAttributes(1).getValue().contains(".");
  }

  /** One chain in four outlasts the ten blocks after which steps retire and heights are pruned. */
  private static int lastHeight(Script script, Random random) {
    return random.nextInt(4) == 0 || script.hasBills()
        ? random.nextInt(13, 19)
        : random.nextInt(3, 8);
  }

  private static void torment(Replica replica, Script script, int lastHeight, Random random) {
    if (random.nextInt(4) == 0) {
      replica.crashSoon();
    }
    replica.advanceTo(1);
    for (long height = 2; height <= lastHeight; height++) {
      switch (random.nextInt(24)) {
        case 0, 1, 2 -> replica.crashSoon();
        case 3 -> replica.crash();
        case 4 -> replica.abandon(script.block(height));
        case 5, 6 -> {
          if (random.nextBoolean()) {
            replica.crashSoon();
          }
          replica.strayAndRollBack(script.block(height));
        }
        case 7 -> replica.joinByStateSync();
        case 8 -> {
          height = Math.min(lastHeight, height + random.nextInt(3));
          replica.loseOneStoresWritesUpTo(height);
        }
        default -> {}
      }
      replica.advanceTo(height);
    }
    if (script.writesCheckpoints()) {
      // A running node seldom reads a checkpoint, but a snapshot reads them all.
      replica.crash();
      replica.advanceTo(lastHeight);
      replica.joinByStateSync();
    }
  }
}
