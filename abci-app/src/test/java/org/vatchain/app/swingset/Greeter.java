package org.vatchain.app.swingset;

import java.nio.file.Path;
import java.util.List;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** The JavaScript vat of these tests, bundled once. */
final class Greeter {
  static final Bundle BUNDLE = Bundler.bundle(List.of(Path.of("src/test/js/greeter.js"))).get(0);

  private Greeter() {}
}
