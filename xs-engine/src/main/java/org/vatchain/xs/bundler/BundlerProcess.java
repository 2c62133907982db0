package org.vatchain.xs.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;

/**
 * A running {@code bundle.js}, which says what it takes and gives. It starts on first need, again
 * after a failure, and ends with its input, so it cannot outlive this process.
 */
final class BundlerProcess implements AutoCloseable {

  private static final int COMPLAINT_BYTES_MAX = 1 << 20;

  private record Running(Process node, CompletableFuture<String> complaint) {}

  private @Nullable Running running;

  synchronized JsonNode build(Source source) {
    if (running == null || !running.node().isAlive()) {
      running = start();
    }
    Running asked = running;
    JsonNode request =
        Json.object().put("file", source.file().toString()).put("inProject", source.inProject());
    try {
      asked.node().outputWriter(UTF_8).append(request.toString()).append('\n').flush();
      String outcome = asked.node().inputReader(UTF_8).readLine();
      if (outcome == null) {
        throw new EOFException();
      }
      return NodeJs.JSON.readTree(outcome);
    } catch (IOException e) {
      close();
      throw new LocalFault(
          "node failed in " + Toolchain.directory() + ":\n" + asked.complaint().join(), e);
    }
  }

  @Override
  public synchronized void close() {
    if (running != null) {
      // Process.destroy would also close the stream that has the complaint.
      running.node().toHandle().destroyForcibly();
      running = null;
    }
  }

  private static Running start() {
    Process node =
        NodeJs.start(
            new ProcessBuilder("node", "--no-warnings", "bundle.js")
                .directory(Toolchain.directory().toFile()));
    Executor ownThread = task -> Daemons.start("bundler", task);
    return new Running(node, CompletableFuture.supplyAsync(() -> complaintOf(node), ownThread));
  }

  private static String complaintOf(Process node) {
    try (InputStream stderr = node.getErrorStream()) {
      return new String(stderr.readNBytes(COMPLAINT_BYTES_MAX), UTF_8).strip();
    } catch (IOException e) {
      return e.toString();
    }
  }
}
