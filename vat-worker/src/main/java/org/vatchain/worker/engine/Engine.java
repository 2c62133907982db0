package org.vatchain.worker.engine;

import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;

/**
 * Runs the code of one vat. Each delivery runs until the vat is quiet, or throws {@link VatFault}.
 * An engine loads itself when it is first needed, and may be unloaded between any two steps.
 */
public interface Engine {
  /** Begins an incarnation, on whatever the vatstore holds. The root object is {@code o+0}. */
  void start(VatData parameters, Syscalls syscalls);

  void deliver(Vref target, VatData methargs, @Nullable Vref result, Syscalls syscalls);

  void notify(List<VatResolution> resolutions, Syscalls syscalls);

  void dropExports(List<Vref> exports, Syscalls syscalls);

  void retireExports(List<Vref> exports, Syscalls syscalls);

  void retireImports(List<Vref> imports, Syscalls syscalls);

  /** Whether the vat has state outside its vatstore. If not, the methods below do nothing. */
  boolean hasHeap();

  /** Finds what the vat no longer holds, and reports it by syscalls. */
  default void reap(Syscalls syscalls) {}

  /** Writes a heap snapshot. */
  default void snapshot() {}

  /** Marks the point that {@link #undoStep} goes back to. */
  default void beginStep() {}

  /**
   * Goes back to where the step began, and returns what that costs in computrons. With no price, it
   * must be unloaded. The answer is the same on every replica, loaded or not.
   */
  default OptionalLong undoStep() {
    return OptionalLong.empty();
  }

  /** Prepares for an eviction, so that loading again is cheap. It changes no state. */
  default void park() {}

  /** Gets ready for a delivery. */
  default void load() {}

  /** Repeats the entries that the transcript has gained elsewhere since this was loaded. */
  default void catchUp(Iterator<Bytes> transcript) {}

  /** Whether this engine now holds a process or other large resource. */
  default boolean isLoaded() {
    return false;
  }

  /** How much of this machine's memory that is. It may decide an eviction, and nothing else. */
  default long residentBytes() {
    return 0;
  }

  /** Frees what {@link #load} took. From another thread, it also aborts a running delivery. */
  default void unload() {}
}
