package org.vatchain.worker.javavat.runtime;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import java.util.ServiceLoader;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.worker.engine.Cadence;
import org.vatchain.worker.engine.Engine;
import org.vatchain.worker.engine.Heap;
import org.vatchain.worker.engine.Tariff;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/** Runs the Java vats that are compiled into this chain. */
public final class JavaVersion implements WorkerVersion {
  private final ImmutableMap<String, JavaVat> vats;

  public JavaVersion(Iterable<? extends JavaVat> vats) {
    this.vats = Maps.uniqueIndex(ImmutableList.<JavaVat>copyOf(vats), JavaVat::name);
  }

  /** With every Java vat on the class path. */
  public static JavaVersion discover() {
    return new JavaVersion(ServiceLoader.load(JavaVat.class));
  }

  public ImmutableSet<String> vatNames() {
    return vats.keySet();
  }

  @Override
  public String name() {
    return Program.JAVA_1;
  }

  @Override
  public Tariff tariff() {
    return Tariff.FIRST;
  }

  @Override
  public Cadence cadence() {
    return Cadence.FIRST;
  }

  @Override
  public Engine engine(VatId vat, Program program, Heap heap, BundleSource bundles) {
    JavaVat code = vats.get(program.name());
    if (code == null) {
      // Other nodes may have it, so rejecting the step here would be a fork.
      throw new LocalFault(
          "the chain runs the Java vat "
              + Excerpt.quote(program.name())
              + ", which this vatd lacks; add its jar to VATD_CLASSPATH");
    }
    return new JavaEngine(code);
  }
}
