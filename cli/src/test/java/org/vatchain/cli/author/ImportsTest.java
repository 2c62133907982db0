package org.vatchain.cli.author;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.text.Json;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.kernel.solo.SoloChain;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** What a source may import, bundled and then run on the real engine. */
class ImportsTest {
  /** These have no main module, or one that is for Node.js. */
  private static final Map<String, String> ENTRIES =
      Map.of(
          "@endo/check-bundle", "@endo/check-bundle/lite.js",
          "@endo/common", "@endo/common/object-map.js",
          "@endo/compartment-mapper", "@endo/compartment-mapper/import-archive.js");

  @TempDir Path directory;

  @Test
  void everyEndoPackageThatIsBuiltInLoads() {
    String manifest = TextFiles.read(Path.of("../xs-engine/src/main/bundler/package.json"));
    List<String> names =
        Streams.stream(Json.parse("package.json", manifest).path("dependencies").fieldNames())
            .filter(name -> name.startsWith("@endo/") && !name.equals("@endo/far"))
            .map(name -> ENTRIES.getOrDefault(name, name))
            .toList();
    assertThat(names).hasSizeGreaterThan(20);
    String imports =
        names.stream().map("import '%s';\n"::formatted).collect(Collectors.joining())
            + "import { encodeBase64 } from '@endo/base64';";

    assertThat(run("main.js", imports, "encodeBase64(Uint8Array.of(1, 2, 3))"))
        .isEqualTo("\"AQID\"");
  }

  @Test
  void typeScriptAndCommonJsImportFromAboveTheEntry() {
    write("lib/twice.ts", "export const twice = (n: number): number => n * 2;");
    write("src/fees.cjs", "module.exports = n => n * require('../../base.cjs').base;");
    write("../base.cjs", "try { require('./absent'); } catch {}\nexports.base = 3;");
    String imports = "import { twice } from '../lib/twice.ts'; import fees from './fees.cjs';";

    assertThat(run("src/main.ts", imports, "twice(fees(4))")).isEqualTo("24");
  }

  @Test
  void aPackageMayHoldBothKindsOfModule() {
    write("package.json", "{\"name\": \"mine\", \"type\": \"module\"}");
    // The shape of @noble/hashes 1.x, and its mirror image.
    write("node_modules/dual/package.json", "{\"name\": \"dual\", \"exports\": \"./esm/a.js\"}");
    write("node_modules/dual/esm/package.json", "{\"type\": \"module\"}");
    write("node_modules/dual/esm/a.js", "export { TWO } from './b.js';");
    write("node_modules/dual/esm/b.js", "export const TWO = 2;");
    write("old/package.json", "{\"type\": \"commonjs\"}");
    write("old/five.js", "module.exports = 5;");
    String imports = "import { TWO } from 'dual'; import five from './old/five.js';";

    assertThat(run("main.js", imports, "TWO * five")).isEqualTo("10");
  }

  private String run(String entry, String imports, String expression) {
    String source =
        """
        import { Far } from '@endo/far';
        %s
        export const buildRootObject = () => Far('root', { bootstrap() {}, go: () => %s });
        """;
    Path file = write(entry, source.formatted(imports, expression));
    Bundle bundle = Bundler.bundle(List.of(file)).get(0);
    VatSpec vat = new VatSpec("v", new Code.JavaScript(bundle.id()), "{}", false, false, true);
    Action.Genesis genesis =
        new Action.Genesis(
            KernelParams.DEFAULT, List.of(new Action.NamedBundle(null, bundle)), List.of(vat), "v");
    try (SoloChain chain =
        SoloChain.start(
            directory.resolve("chain"), AppConfig.DEFAULT.kernelOptions(), genesis, report -> {})) {
      return chain.call("v", "go", "[]").json();
    }
  }

  private Path write(String name, String text) {
    Path file = directory.resolve("project").resolve(name).normalize();
    HomeFiles.write(file, text);
    return file;
  }
}
