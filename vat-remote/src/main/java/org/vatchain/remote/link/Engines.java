package org.vatchain.remote.link;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.cdp.text.JsonReader;
import org.vatchain.remote.tasks.Call;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.runtime.JavaVersion;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.vat.VatMachine;
import org.vatchain.xs.liveslots.XsnapVersion;
import org.vatchain.xs.process.XsProcess;

/** Describes all that decides how a vat behaves, so that a node and a worker can compare it. */
public final class Engines {
  private static final int DIGITS = 16;

  /** One class from each package that decides a step's output or hash, or carries them. */
  private static final List<Class<?>> WORKER_CODE =
      List.of(
          Hash.class,
          HashedStore.class,
          Codec.class,
          JsonReader.class,
          VatMachine.class,
          WorkerVersion.class,
          XsnapVersion.class,
          XsProcess.class,
          JavaVersion.class,
          Passable.class,
          Program.class,
          Request.class,
          Call.class);

  private Engines() {}

  /** One line for the worker, for each worker version, and for each Java vat. */
  public static List<String> describe(List<WorkerVersion> versions) {
    Map<String, JavaVat> compiled =
        Maps.uniqueIndex(ServiceLoader.load(JavaVat.class), JavaVat::name);
    List<String> lines = new ArrayList<>();
    Hash workerCode =
        WORKER_CODE.stream()
            .map(Engines::hashPackageOf)
            .reduce(Hash.ZERO, (all, next) -> all.chain(next.bytes().array()));
    lines.add(line("the worker's own code", workerCode));
    for (WorkerVersion version : versions) {
      lines.add(
          version instanceof XsnapVersion js
              ? line(js.name(), js.xs().fingerprint())
              : version.name());
      for (String name : version instanceof JavaVersion java ? java.vatNames() : Set.<String>of()) {
        JavaVat vat = compiled.get(name);
        String title = "the Java vat " + name;
        lines.add(vat == null ? title : line(title, hashPackageOf(vat.getClass())));
      }
    }
    return lines.stream().sorted().toList();
  }

  private static String line(String name, Hash hash) {
    return name + " (" + hash.hex().substring(0, DIGITS) + ")";
  }

  /** A Java vat has no version number, so its compiled classes stand for one. */
  private static Hash hashPackageOf(Class<?> type) {
    String folder = type.getPackageName().replace('.', '/');
    try {
      Path source = Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
      if (Files.isDirectory(source)) {
        return hashClasses(source.resolve(folder));
      }
      try (FileSystem jar = FileSystems.newFileSystem(source)) {
        return hashClasses(jar.getPath("/" + folder));
      }
    } catch (IOException | URISyntaxException e) {
      throw new LocalFault("cannot read the classes of " + type.getName(), e);
    }
  }

  private static Hash hashClasses(Path folder) throws IOException {
    Hash hash = Hash.ZERO;
    for (Path file : Directories.list(folder)) {
      if (file.toString().endsWith(".class")) {
        hash = hash.chain(Files.readAllBytes(file));
      }
    }
    return hash;
  }
}
