package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.vatchain.xs.bundler.Bundler;

/** Just enough kernel to drive {@code probe-vat.js}: a vatstore, and a log of all that is said. */
final class ToyKernel implements EngineListener {
  static final long COMPUTRONS_MAX = 100_000_000;

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Supplier<String> BUNDLE = Suppliers.memoize(ToyKernel::bundle);

  final List<String> log = new ArrayList<>();

  final TreeMap<String, String> vatstore = new TreeMap<>();
  private int promises;
  private String resolution = "";

  /** Starts the probe vat in a new process. */
  XsProcess startVat(XsEngine engine) throws XsFault {
    XsProcess process = engine.start();
    call(process, "[\"setBundle\",\"v1\"," + BUNDLE.get() + ",{}]", COMPUTRONS_MAX);
    String noParameters = "{\"body\":\"#{}\",\"slots\":[]}";
    call(process, "[\"deliver\",[\"startVat\"," + noParameters + "]]", 10 * COMPUTRONS_MAX);
    return process;
  }

  /** Calls a method of the vat's root, and returns the smallcaps body of its result. */
  String send(XsProcess process, String method, Object argument, String... slots) throws XsFault {
    var message = JSON.createObjectNode().put("result", "p-" + ++promises);
    message
        .putObject("methargs")
        .put("body", "#" + JSON.valueToTree(List.of(method, List.of(argument))))
        .set("slots", JSON.valueToTree(slots));
    resolution = "unresolved";
    call(process, "[\"deliver\",[\"message\",\"o+0\"," + message + "]]", COMPUTRONS_MAX);
    return resolution;
  }

  /** Evaluates a script as the vat's own code, and returns its value as text. */
  String evaluate(XsProcess process, String script) throws XsFault {
    return parse(send(process, "evaluate", " " + script).getBytes(UTF_8)).asText().substring(1);
  }

  EngineReply reap(XsProcess process) throws XsFault {
    return call(process, "[\"deliver\",[\"bringOutYourDead\"]]", Long.MAX_VALUE);
  }

  EngineReply call(XsProcess process, String command, long computronsMax) throws XsFault {
    EngineReply reply = process.call(command.getBytes(UTF_8), computronsMax, this);
    log.add(new String(reply.result(), UTF_8) + " in " + reply.computrons());
    return reply;
  }

  @Override
  public void tell(byte[] message) {
    log.add("tell " + new String(message, UTF_8));
    JsonNode syscall = parse(message).path(1);
    switch (syscall.path(0).asText()) {
      case "vatstoreSet" -> vatstore.put(syscall.path(1).asText(), syscall.path(2).asText());
      case "vatstoreDelete" -> vatstore.remove(syscall.path(1).asText());
      case "resolve" -> resolution = syscall.at("/1/0/2/body").asText().substring(1);
      default -> {}
    }
  }

  @Override
  public byte[] ask(byte[] message) {
    log.add("ask " + new String(message, UTF_8));
    JsonNode syscall = parse(message).path(1);
    String key = syscall.path(1).asText();
    String value =
        syscall.path(0).asText().equals("vatstoreGet")
            ? vatstore.get(key)
            : vatstore.higherKey(key);
    return JSON.createArrayNode().add("ok").add(value).toString().getBytes(UTF_8);
  }

  static String quote(String text) {
    return JSON.valueToTree(text).toString();
  }

  static JsonNode parse(byte[] json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String bundle() {
    try {
      Path source = Path.of(Resources.getResource(ToyKernel.class, "probe-vat.js").toURI());
      return Bundler.bundle(List.of(source)).get(0).json().text();
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }
}
