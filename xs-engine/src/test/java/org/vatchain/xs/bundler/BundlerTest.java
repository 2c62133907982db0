package org.vatchain.xs.bundler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.BadInput;
import org.vatchain.worker.bundle.Bundle;

class BundlerTest {
  // The cache outlives a test, so each run has sources of its own.
  private final String unique = "// " + UUID.randomUUID() + "\n";

  @TempDir Path directory;

  @Test
  void theBytesDependOnTheSourcesAndNotOnTheirPlace() throws IOException {
    String vat = "\uFEFF" + unique + "export { n } from '../lib/n.js';\r\n";
    for (String place : List.of("here", "far away/#there", "other")) {
      write(place + "/vat/main.js", vat);
      write(place + "/lib/n.js", "export const n = " + (place.equals("other") ? 2 : 1));
    }
    // Both miss the cache, so both are made.
    List<Bundle> bundles =
        Bundler.bundle(List.of(at("here/vat/main.js"), at("far away/#there/vat/main.js")));
    assertThat(bundles.get(1)).isEqualTo(bundles.get(0));
    assertThat(archiveOf(bundle("other/vat/main.js"))).contains("n = 2").doesNotContain("n = 1");
  }

  @Test
  void aHitNeedsNoNodeAndAMissSaysSo() throws Exception {
    write("a/main.js", unique + "export const n = 1;");
    write("b/main.js", unique + "export const n = 1;");
    write("c/main.js", unique + "export const n = 2;");
    String id = bundle("a/main.js").id();
    assertThat(bundleWithoutNode("b/main.js")).isEqualTo(id);
    assertThat(bundleWithoutNode("c/main.js"))
        .isEqualTo("bundling JavaScript needs Node.js 20 or later, and node is not on the PATH");
  }

  @Test
  void withoutNodeNoInstallIsAnnounced() throws Exception {
    write("main.js", "export const n = 1;");
    ProcessBuilder bare = withoutNode("main.js").redirectErrorStream(true);
    bare.environment().put("XDG_CACHE_HOME", at("empty cache").toString());

    assertThat(bare.start().inputReader(ISO_8859_1).lines())
        .anyMatch(line -> line.contains("needs Node.js 20"))
        .noneMatch(line -> line.contains("Installing"));
  }

  @Test
  void aProjectUsesItsOwnPackages() throws IOException {
    String manifest = "{\"name\": \"%s\", \"version\": \"1.0.0\", \"type\": \"module\", %s}";
    write("package.json", manifest.formatted("mine", "\"dependencies\": {\"greeting\": \"1\"}"));
    write(
        "node_modules/greeting/package.json", manifest.formatted("greeting", "\"main\": \"a.js\""));
    write("node_modules/greeting/a.js", "export default 'hello';");
    write("src/main.js", unique + "export { default } from 'greeting';");
    assertThat(archiveOf(bundle("src/main.js"))).contains("hello");

    write("node_modules/greeting/a.js", "export default 'bonjour';");
    assertThat(archiveOf(bundle("src/main.js"))).contains("bonjour");
  }

  @Test
  void aProjectFindsTheBuiltInPackagesAfterItsOwn() throws IOException {
    // All that "npm install @endo/nat" leaves in an empty directory.
    write("package.json", "{\"dependencies\": {\"@endo/nat\": \"9\"}}");
    write("node_modules/@endo/nat/package.json", "{\"name\": \"@endo/nat\"}");
    write("node_modules/@endo/nat/index.js", "exports.Nat = 'my own';");
    write("main.js", unique + "export * from '@endo/nat'; export * from '@endo/base64';");

    assertThat(archiveOf(bundle("main.js"))).contains("my own", "encodeBase64");
    assertRefused("import 'left-pad';", "main.js:1: cannot find \"left-pad\"; install it");
    assertRefused("import '@endo/far/x';", "main.js:1: cannot find \"@endo/far/x\"; its package");
  }

  @Test
  void aLongTypeScriptFileIsBundled() throws IOException {
    write("long.ts", unique + "{ const n: number = 1; }\n".repeat(2000) + "export const last = 1;");

    assertThat(archiveOf(bundle("long.ts"))).contains("last").doesNotContain("number");
  }

  @Test
  void aMistakeIsNamedWithItsFileAndLine() throws IOException {
    write("broken.js", "const a = 1;\nconst b = ;");
    assertRefused("import './broken.js';", "broken.js:2: Unexpected token");
    write("broken.json", "{\"a\": 1,}");
    assertRefused("import './broken.json';", "broken.json: Expected");
    assertRefused("\nimport './absent.js';", "main.js:2: cannot find \"./absent.js\"");
    assertRefused("\n\nimport 'left-pad';", "main.js:3: cannot find \"left-pad\"");
    assertRefused("import 'node:fs';", "main.js:1: a vat cannot import \"node:fs\"");
    assertThatThrownBy(() -> bundle("absent.js"))
        .isInstanceOf(BadInput.class)
        .hasMessage("cannot read the source file " + at("absent.js"));
  }

  @Test
  void whatNoVatCanRunIsRefusedWithItsLine() throws IOException {
    assertRefused("\nexport const a = await (1);", "main.js:2: a vat cannot await at the top");
    assertRefused(
        "\nexport const f = () => import('./main.js');", "main.js:2: a vat cannot use import()");
    assertRefused(
        "let a;\nexport { a as 'b c' };",
        "main.js:2: a vat cannot import or export under a string");
    write("typed.ts", "\nenum Colour { Red }");
    assertRefused("import './typed.ts';", "typed.ts:2: TypeScript enum is not supported");
  }

  @Test
  void whatOnlyTheEngineRefusesIsRefusedWithItsLine() throws IOException {
    write("pattern.js", "export const a = 1;\n\nexport const b = /(?<n>a)\\k<m>/u;");
    assertRefused("import './pattern.js';", "pattern.js:3: the engine refuses this: ");
    assertRefused(
        "\nexport const f = text => eval(text);",
        "main.js:2: the engine refuses this: Possible direct eval");
  }

  @Test
  void anImportedNameMustExist() throws IOException {
    write("a.js", "export * from './b.js'; export const a = 1;");
    write("b.js", "export * from './a.js'; export const b = 1;");
    assertRefused(
        "import {\n  a, b,\n  c,\n} from './a';", "main.js:3: \"./a\" has no export named \"c\"");
  }

  private void assertRefused(String source, String message) throws IOException {
    write("main.js", source);
    assertThatThrownBy(() -> bundle("main.js"))
        .isInstanceOf(BadInput.class)
        .hasMessageStartingWith(directory.toRealPath() + "/" + message);
  }

  private String bundleWithoutNode(String name) throws Exception {
    return withoutNode(name).start().inputReader(ISO_8859_1).readLine();
  }

  private ProcessBuilder withoutNode(String name) {
    String java = ProcessHandle.current().info().command().orElseThrow();
    String classPath = System.getProperty("java.class.path");
    ProcessBuilder builder =
        new ProcessBuilder(java, "-cp", classPath, Main.class.getName(), at(name).toString());
    builder.environment().put("PATH", directory.toString());
    return builder;
  }

  private static String archiveOf(Bundle bundle) throws IOException {
    String base64 =
        new ObjectMapper().readTree(bundle.json().array()).path("endoZipBase64").asText();
    return new String(Base64.getDecoder().decode(base64), ISO_8859_1);
  }

  private Bundle bundle(String name) {
    return Bundler.bundle(List.of(at(name))).get(0);
  }

  private Path at(String name) {
    return directory.resolve(name);
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(at(name).getParent());
    Files.writeString(at(name), text);
  }

  /** Prints a source's bundle id, or why it has none. */
  static final class Main {
    public static void main(String[] arguments) {
      try {
        System.out.println(Bundler.bundle(List.of(Path.of(arguments[0]))).get(0).id());
      } catch (RuntimeException e) {
        System.out.println(e.getMessage());
      }
    }

    private Main() {}
  }
}
