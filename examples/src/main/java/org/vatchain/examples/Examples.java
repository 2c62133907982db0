package org.vatchain.examples;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Shipped;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.bundle.BundleReader;
import org.vatchain.xs.bundler.Bundler;

/** The examples, ready for a genesis. The build bundles them, so this needs no Node.js. */
public final class Examples {
  private static final List<String> JAVASCRIPT = List.of("counter", "token");

  private Examples() {}

  /** Each JavaScript example's bundle, under the example's name. */
  public static List<Action.NamedBundle> bundles() {
    return Lists.transform(JAVASCRIPT, name -> new Action.NamedBundle(name, load(name)));
  }

  /** The vats {@code counter}, {@code token} and {@code java-counter}. */
  public static List<VatSpec> vats() {
    return Stream.concat(
            JAVASCRIPT.stream().map(name -> vat(name, new Code.JavaScript(name))),
            Stream.of(vat("java-counter", new Code.Java("counter"))))
        .toList();
  }

  /** The build's step: bundles the sources below one directory into another. */
  public static void main(String[] args) throws IOException {
    List<Bundle> bundles =
        Bundler.bundle(Lists.transform(JAVASCRIPT, name -> Path.of(args[0], name, name + ".js")));
    for (int i = 0; i < bundles.size(); i++) {
      Files.write(Path.of(args[1], JAVASCRIPT.get(i) + ".json"), bundles.get(i).json().array());
    }
  }

  private static VatSpec vat(String name, Code code) {
    return new VatSpec(name, code, "{}", true, false, true);
  }

  private static Bundle load(String name) {
    return BundleReader.read(Bytes.wrap(Shipped.bytes(Examples.class, name + ".json")));
  }
}
