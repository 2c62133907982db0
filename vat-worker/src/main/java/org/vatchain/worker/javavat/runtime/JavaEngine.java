package org.vatchain.worker.javavat.runtime;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.engine.Engine;
import org.vatchain.worker.engine.Syscalls;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.VatResolution;
import org.vatchain.worker.engine.Vref;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Refusal;

/** Runs each delivery of a Java vat as one {@link Turn}. Nothing is kept in between. */
final class JavaEngine implements Engine {
  private final JavaVat code;

  JavaEngine(JavaVat code) {
    this.code = code;
  }

  @Override
  public void start(VatData parameters, Syscalls syscalls) {
    take(syscalls, turn -> turn.start(code, parameters));
  }

  @Override
  public void deliver(Vref target, VatData methargs, @Nullable Vref result, Syscalls syscalls) {
    take(syscalls, turn -> turn.deliver(target, methargs, result));
  }

  @Override
  public void notify(List<VatResolution> resolutions, Syscalls syscalls) {
    take(syscalls, turn -> turn.notify(resolutions));
  }

  /** A dropped object can be made again from its components, so it keeps its name until retired. */
  @Override
  public void dropExports(List<Vref> exports, Syscalls syscalls) {}

  @Override
  public void retireExports(List<Vref> exports, Syscalls syscalls) {
    take(syscalls, turn -> turn.retireExports(exports));
  }

  /** A Java vat retires each import as it drops it. */
  @Override
  public void retireImports(List<Vref> imports, Syscalls syscalls) {}

  @Override
  public boolean hasHeap() {
    return false;
  }

  private void take(Syscalls syscalls, Consumer<Turn> work) {
    Turn turn = new Turn(syscalls, code.getClass().getClassLoader());
    try {
      work.accept(turn);
      turn.finish();
    } catch (RuntimeException e) {
      String reason = Turn.describe(e);
      if (!(e instanceof Refusal)) {
        // The console is no part of state, so it may have the platform's words.
        syscalls.logFreely("error", e.toString());
      }
      throw VatFault.decline(reason);
    }
  }
}
