package org.vatchain.app.chain;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.swingset.KernelPort;
import org.vatchain.cdp.Cdp;
import org.vatchain.kernel.Kernel;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.javavat.runtime.JavaVersion;

/** The modules' way to the kernel, which also tells the chain what each step gave. */
final class KernelLink implements KernelPort {
  private final Supplier<Kernel> kernel;
  private final ImmutableSet<String> javaVats;
  private @Nullable BlockOutput lastOutput;

  /** A restore replaces the kernel, so it is asked for at each step. */
  KernelLink(Supplier<Kernel> kernel, List<WorkerVersion> versions) {
    this.kernel = kernel;
    javaVats =
        Streams.stream(Iterables.filter(versions, JavaVersion.class))
            .flatMap(version -> version.vatNames().stream())
            .collect(ImmutableSet.toImmutableSet());
  }

  @Override
  public Cdp.Collected<BlockOutput> run(
      long step, Block opening, Function<List<Report>, List<Action>> host) {
    Cdp.Collected<BlockOutput> collected = kernel.get().converse(step, opening, host);
    lastOutput = collected.output();
    return collected;
  }

  @Override
  public boolean hasJavaVat(String name) {
    return javaVats.contains(name);
  }

  BlockOutput lastOutput() {
    return requireNonNull(lastOutput);
  }
}
