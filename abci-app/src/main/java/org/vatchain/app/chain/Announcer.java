package org.vatchain.app.chain;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.trace.DeliveryLog;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.BlockTrace;

/** Tells the logs and the monitor what each block did. Nothing here comes back into state. */
public final class Announcer implements AutoCloseable {
  private final BlockLog log = new BlockLog();
  private final @Nullable DeliveryLog deliveryLog;
  private final List<Consumer<CommittedBlock>> observers = new CopyOnWriteArrayList<>();

  /** The steps that are not committed yet, by height: one block's, and perhaps the genesis's. */
  private final NavigableMap<Long, List<BlockTrace.Step>> steps = new TreeMap<>();

  Announcer(Home home, AppConfig config) {
    deliveryLog = config.get(AppConfig.DELIVERY_LOG) ? new DeliveryLog(home.deliveryLog()) : null;
  }

  public Consoles consoles() {
    return log.consoles();
  }

  /** Leaves what vats write out of the log, unless debugging. {@link #consoles} still has it. */
  public void quietenConsoles() {
    log.quietenConsoles();
  }

  /** Adds a listener, which hears of each block at the end of Commit, and so must be quick. */
  public void addObserver(Consumer<CommittedBlock> observer) {
    observers.add(observer);
  }

  /** A block that runs again replaces its earlier trace. */
  void traced(BlockTrace trace) {
    steps.tailMap(trace.height()).clear();
    steps.put(trace.height(), trace.steps());
    if (deliveryLog != null) {
      deliveryLog.add(trace);
    }
  }

  /** Once the kernel has committed a block, it will never trace it again. */
  void awaitTraceWritten() {
    if (deliveryLog != null) {
      deliveryLog.awaitWritten();
    }
  }

  void console(long height, BlockOutput output) {
    log.console(height, output);
  }

  List<BlockTrace.Step> takeSteps() {
    List<BlockTrace.Step> taken = ImmutableList.copyOf(Iterables.concat(steps.values()));
    steps.clear();
    return taken;
  }

  void committed(CommittedBlock block) {
    log.committed(block);
    observers.forEach(observer -> observer.accept(block));
  }

  @Override
  public void close() {
    if (deliveryLog != null) {
      deliveryLog.close();
    }
  }
}
