package org.vatchain.xs.process;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.vatchain.worker.engine.EngineDied;

/** Times an engine by its CPU, which a busy machine disturbs far less than the clock. */
final class CpuTime {
  private static final long NANOS_PER_TICK = 10_000_000;
  private static final long PATIENCE_SECONDS = 60;

  interface Work {
    void run(XsProcess process) throws XsFault;
  }

  private CpuTime() {}

  /** Runs the work until it ends or faults, and returns the process's time since it started. */
  static long nanos(XsProcess process, Work work) throws Exception {
    ProcessHandle handle = ProcessHandle.of(process.pid()).orElseThrow();
    long before = childTicks();
    CompletableFuture.delayedExecutor(PATIENCE_SECONDS, TimeUnit.SECONDS).execute(process::close);
    try (process) {
      work.run(process);
    } catch (XsFault limit) {
      // That is how endless work ends.
    } catch (EngineDied e) {
      throw new AssertionError("no limit stopped the work in " + PATIENCE_SECONDS + " s", e);
    }
    handle.onExit().get();
    return (childTicks() - before) * NANOS_PER_TICK;
  }

  /** User and system time of the children that have ended: fields 16 and 17 of proc_pid_stat(5). */
  private static long childTicks() throws IOException {
    String stat = Files.readString(Path.of("/proc/self/stat"));
    List<String> fields = Splitter.on(' ').splitToList(stat.substring(stat.lastIndexOf(')') + 2));
    return Long.parseLong(fields.get(13)) + Long.parseLong(fields.get(14));
  }
}
