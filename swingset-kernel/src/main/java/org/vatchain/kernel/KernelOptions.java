package org.vatchain.kernel;

import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.remote.placement.RemoteOptions;
import org.vatchain.worker.MemoryLimits;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.xs.liveslots.WorkerVersions;

/**
 * How a kernel runs on this machine. Nothing here but the versions changes one byte of any hash.
 *
 * @param ahead runs deliveries before they are collected
 * @param background runs the background phase, commits vats and builds bases
 * @param vatsOnlineMax how many vats keep an engine and open files while idle, on each machine
 * @param memory what the vats on this machine may hold
 * @param versions the engines, which must be the same on every replica
 * @param remote the remote workers that vats run on, if any
 * @param tracer hears of each block as it ends, on the kernel's thread, so it must be quick
 */
public record KernelOptions(
    Disk disk,
    Executor ahead,
    Executor background,
    int vatsOnlineMax,
    MemoryLimits memory,
    List<WorkerVersion> versions,
    RemoteOptions remote,
    Consumer<BlockTrace> tracer) {
  private static final int DEFAULT_VATS_ONLINE_MAX = 100;
  private static final long IDLE_THREAD_SECONDS = 10;

  public KernelOptions {
    if (vatsOnlineMax < 1) {
      throw new BadInput("at least 1 vat must be online, not " + vatsOnlineMax);
    }
  }

  /** The reference mode: one delivery at a time, only when it is collected, and nothing ahead. */
  public static KernelOptions serial() {
    return new KernelOptions(
        Disk.DURABLE,
        LocalCdp.ON_DEMAND,
        LocalCdp.ON_DEMAND,
        DEFAULT_VATS_ONLINE_MAX,
        MemoryLimits.ofThisMachine(),
        WorkerVersions.released(),
        RemoteOptions.UNCHANGED,
        trace -> {});
  }

  /** Uses all of the machine's cores. */
  public static KernelOptions parallel() {
    return parallel(Runtime.getRuntime().availableProcessors());
  }

  /** Runs this many deliveries ahead at once. Idle threads end by themselves. */
  public static KernelOptions parallel(int threads) {
    if (threads < 1) {
      throw new BadInput("vats need at least 1 thread, not " + threads);
    }
    ThreadPoolExecutor ahead =
        new ThreadPoolExecutor(
            threads,
            threads,
            IDLE_THREAD_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Daemons.named("vat"));
    ahead.allowCoreThreadTimeOut(true);
    return serial().withExecutors(ahead, Executors.newCachedThreadPool(Daemons.named("kernel")));
  }

  /** An executor may run a task late or never, but not inside {@code execute}. */
  public KernelOptions withExecutors(Executor newAhead, Executor newBackground) {
    return new KernelOptions(
        disk, newAhead, newBackground, vatsOnlineMax, memory, versions, remote, tracer);
  }

  public KernelOptions withVatsOnlineMax(int count) {
    return new KernelOptions(disk, ahead, background, count, memory, versions, remote, tracer);
  }

  public KernelOptions withMemory(MemoryLimits newMemory) {
    return new KernelOptions(
        disk, ahead, background, vatsOnlineMax, newMemory, versions, remote, tracer);
  }

  public KernelOptions withDisk(Disk newDisk) {
    return new KernelOptions(
        newDisk, ahead, background, vatsOnlineMax, memory, versions, remote, tracer);
  }

  public KernelOptions withTracer(Consumer<BlockTrace> newTracer) {
    return new KernelOptions(
        disk, ahead, background, vatsOnlineMax, memory, versions, remote, newTracer);
  }

  public KernelOptions withRemote(RemoteOptions newRemote) {
    return new KernelOptions(
        disk, ahead, background, vatsOnlineMax, memory, versions, newRemote, tracer);
  }
}
