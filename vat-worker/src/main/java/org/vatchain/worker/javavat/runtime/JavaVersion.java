package org.vatchain.worker.javavat.runtime;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import java.util.ServiceLoader;
import org.vatchain.worker.engine.Engine;
import org.vatchain.worker.engine.Heap;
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

  @Override
  public String name() {
    return Program.JAVA_1;
  }

  @Override
  public Engine engine(VatId vat, Program program, Heap heap, BundleSource bundles) {
    return new JavaEngine(program.name(), vats.get(program.name()));
  }
}
