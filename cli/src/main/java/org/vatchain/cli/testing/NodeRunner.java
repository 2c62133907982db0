package org.vatchain.cli.testing;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Shipped;
import org.vatchain.xs.bundler.Bundler;

/**
 * Node's own test runner, with {@code @vatchain/test} and TypeScript added to what it can import.
 *
 * @param directory takes those scripts
 * @param chains where {@link TestChains} listens
 */
record NodeRunner(Path directory, URI chains) {
  private static final ImmutableList<String> SCRIPTS =
      ImmutableList.of("register.js", "hooks.js", "chain.js", "link.js");

  boolean passes(List<String> options, List<Path> files) {
    HomeFiles.write(directory.resolve("package.json"), "{\"type\": \"module\"}");
    SCRIPTS.forEach(
        name -> HomeFiles.write(directory.resolve(name), Shipped.text(NodeRunner.class, name)));
    List<String> command =
        Lists.newArrayList(
            "node", "--import=" + directory.resolve("register.js").toUri(), "--test");
    command.addAll(options);
    files.forEach(file -> command.add(file.toAbsolutePath().toString()));

    ProcessBuilder node = new ProcessBuilder(command).redirectInput(new File("/dev/null"));
    node.environment().put("VATD_TEST_CHAINS", chains.toString());
    node.environment().put("VATD_TEST_TOOLS", Bundler.tools().toString());
    // Under another run of Node's, this one would take itself for a test, and run nothing.
    node.environment().remove("NODE_TEST_CONTEXT");
    try {
      Process running =
          node.redirectOutput(ProcessBuilder.Redirect.INHERIT)
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      Runtime.getRuntime().addShutdownHook(new Thread(running::destroy));
      return running.onExit().join().exitValue() == 0;
    } catch (IOException e) {
      throw new LocalFault("tests need Node.js 20.12 or later, and node is not on the PATH");
    }
  }
}
