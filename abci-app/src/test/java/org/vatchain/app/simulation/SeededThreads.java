package org.vatchain.app.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.vatchain.kernel.KernelOptions;

/**
 * Stands for a node's threads, on the caller's one. Work is queued, and a seed says which of it
 * runs when, so workers get ahead of the kernel by any amount and the run can be repeated.
 */
final class SeededThreads {
  private final Random random;
  private final int count;
  private final List<Runnable> ahead = new ArrayList<>();
  private final List<Runnable> background = new ArrayList<>();
  private boolean inWorker;

  /** With a count of 0 nothing runs until it is needed. */
  SeededThreads(Random random, int count) {
    this.random = random;
    this.count = count;
  }

  /** Whenever the kernel hands out work, the workers may have got on with what they had. */
  KernelOptions drive(KernelOptions options) {
    return options.withExecutors(
        task -> {
          runWorkers();
          ahead.add(task);
        },
        background::add);
  }

  /** Lets time pass between two of CometBFT's calls. */
  void pause() {
    for (int turns = random.nextInt(2 * count + 1); turns > 0; turns--) {
      runWorkers();
      runAny(background);
    }
  }

  private void runWorkers() {
    if (!inWorker) {
      inWorker = true;
      for (int turns = random.nextInt(count + 1); turns > 0; turns--) {
        runAny(ahead);
      }
      inWorker = false;
    }
  }

  private void runAny(List<Runnable> queue) {
    if (!queue.isEmpty()) {
      queue.remove(random.nextInt(queue.size())).run();
    }
  }
}
