package org.vatchain.cli.terminal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Breaks a command's silence, which looks like a hang: after two seconds with no log, and then
 * after every five, it logs what the command is doing. A process has one command, and so one of
 * these.
 */
public final class Activity {
  private static final Logger log = LoggerFactory.getLogger(Activity.class);
  private static final Duration FIRST_SILENCE = Duration.ofSeconds(2);
  private static final Duration LATER_SILENCE = Duration.ofSeconds(5);
  private static final long LOOK_INTERVAL_MILLIS = 250;

  private static final Stopwatch running = Stopwatch.createUnstarted();
  private static volatile long dueMillis;
  private static volatile String activity = "";
  private static @Nullable Timer timer;

  private Activity() {}

  public static synchronized void begin() {
    end();
    activity = "working";
    running.reset().start();
    dueMillis = FIRST_SILENCE.toMillis();
    timer = new Timer("progress", true);
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            reportIfDue();
          }
        },
        LOOK_INTERVAL_MILLIS,
        LOOK_INTERVAL_MILLIS);
  }

  /** Names what the command does from here on, such as "waiting for a block". */
  public static void now(String doing) {
    activity = doing;
  }

  /** The command is over, or has settled down to serve or to follow. */
  public static synchronized void end() {
    if (timer != null) {
      timer.cancel();
      timer = null;
    }
  }

  /** Something else has told the user that the command is alive. */
  static void postpone() {
    dueMillis = running.elapsed(MILLISECONDS) + LATER_SILENCE.toMillis();
  }

  private static synchronized void reportIfDue() {
    if (timer != null && running.elapsed(MILLISECONDS) >= dueMillis) {
      postpone();
      log.info("still {} ({} s)", activity, running.elapsed().toSeconds());
    }
  }
}
