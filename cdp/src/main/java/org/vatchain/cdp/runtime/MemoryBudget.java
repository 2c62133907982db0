package org.vatchain.cdp.runtime;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The heap that the steps of many CDPs share, from when they begin until they are committed. It
 * decides only when a step runs, and so changes no hash. Thread-safe.
 *
 * <ul>
 *   <li>Without room, no step begins ahead, and one that has begun waits before it grows large.
 *   <li>A step that is being collected always runs, but only one at a time overdraws.
 *   <li>A large holder has room in only half the budget, so that the small ones still run ahead.
 * </ul>
 */
public final class MemoryBudget {
  private static final long LARGE_BYTES_MIN = 1 << 20;

  private final long bytesMax;
  private final BooleanSupplier heldBack;
  private final Map<Share, Runnable> awaitingRoom = new LinkedHashMap<>();
  private long usedBytes;

  private @Nullable Share overdrawing;

  /** While {@code heldBack} says that memory of another kind is short, no step begins ahead. */
  public MemoryBudget(long bytesMax, BooleanSupplier heldBack) {
    this.heldBack = heldBack;
    this.bytesMax = bytesMax;
  }

  public static MemoryBudget unlimited() {
    return new MemoryBudget(Long.MAX_VALUE, () -> false);
  }

  /** The memory of the other kind may have stopped being short. */
  public void reconsider() {
    update(() -> {});
  }

  /** What is called for room may take a CDP's lock, so this one is let go first. */
  private void update(Runnable change) {
    List<Runnable> woken = new ArrayList<>(0);
    synchronized (this) {
      change.run();
      notifyAll();
      awaitingRoom
          .entrySet()
          .removeIf(waiter -> waiter.getKey().mayBeginAhead() && woken.add(waiter.getValue()));
    }
    woken.forEach(Runnable::run);
  }

  private boolean hasRoomFor(long ownBytes) {
    return usedBytes < (ownBytes < LARGE_BYTES_MIN ? bytesMax : bytesMax / 2);
  }

  /** One CDP's part. */
  final class Share {
    private final LongSupplier finishedBytes;
    private long counted;
    private long claimed;
    private long wantedStep;

    /** {@code finishedBytes} is what the finished steps hold, and must take no lock. */
    Share(LongSupplier finishedBytes) {
      this.finishedBytes = finishedBytes;
    }

    /** Whether a step may begin ahead. If not, {@code retry} is run once one may. */
    boolean mayBeginAheadOr(Runnable retry) {
      synchronized (MemoryBudget.this) {
        boolean may = mayBeginAhead();
        if (!may) {
          awaitingRoom.put(this, retry);
        }
        return may;
      }
    }

    boolean hasRoom() {
      synchronized (MemoryBudget.this) {
        return hasRoomFor(counted);
      }
    }

    /** Someone waits for the steps up to this one. */
    void want(long step) {
      synchronized (MemoryBudget.this) {
        wantedStep = step;
        if (claimed > 0) {
          MemoryBudget.this.notifyAll();
        }
      }
    }

    /** Gives the running step more bytes, once it may have them. */
    void claim(long step, long bytes) {
      boolean interrupted = false;
      synchronized (MemoryBudget.this) {
        // Counted at once, so that nothing else begins in the room that this waits for.
        claimed += bytes;
        usedBytes += bytes;
        while (!hasRoomFor(counted + claimed) && overdrawing != this) {
          if (step <= wantedStep && overdrawing == null) {
            overdrawing = this;
          } else {
            try {
              MemoryBudget.this.wait();
            } catch (InterruptedException e) {
              interrupted = true;
            }
          }
        }
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }

    /** The running step has ended, and now counts among the finished ones. */
    void endStep() {
      update(
          () -> {
            usedBytes -= claimed;
            claimed = 0;
            overdrawing = overdrawing == this ? null : overdrawing;
            count();
          });
    }

    /** Finished steps have been committed or dropped. */
    void recount() {
      update(this::count);
    }

    private void count() {
      long bytes = finishedBytes.getAsLong();
      usedBytes += bytes - counted;
      counted = bytes;
    }

    private boolean mayBeginAhead() {
      return hasRoomFor(counted) && !heldBack.getAsBoolean();
    }
  }
}
