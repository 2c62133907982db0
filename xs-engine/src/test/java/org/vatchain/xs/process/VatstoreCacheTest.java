package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.xs.process.ToyKernel.quote;
import static org.vatchain.xs.process.XsProcessTest.heapOf;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayInputStream;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class VatstoreCacheTest {
  private static final String SYSCALL =
      """
      globalThis.syscall = (...fields) => {
        const message = new TextEncoder().encode(JSON.stringify(['syscall', fields]));
        return JSON.parse(new TextDecoder().decode(issueCommand(message.buffer)))[1];
      }""";

  /** Each is the start of another, or could be taken for the end of a key. */
  private static final ImmutableList<String> AWKWARD =
      ImmutableList.of("", "a", "a\"", "a\\", "a\\\"", "a\",\"b", "null", "\0", "é😀", "]]");

  private final ToyKernel kernel = new ToyKernel();

  @Test
  void aValueThatWasJustReadOrWrittenCostsNoMessage() throws XsFault {
    try (XsProcess process = start()) {
      assertThat(get(process, "k")).isEqualTo("null");
      assertThat(get(process, "k")).isEqualTo("null");
      set(process, "k", "v");
      set(process, "k", "v");
      assertThat(get(process, "k")).isEqualTo("\"v\"");
    }
    assertThat(kernel.log)
        .containsExactly(
            "ask [\"syscall\",[\"vatstoreGet\",\"k\"]]",
            "tell [\"syscall\",[\"vatstoreSet\",\"k\",\"v\"]]");
  }

  @Test
  void itIsSavedWithTheHeapAndGoesBackWithIt() throws XsFault {
    byte[] heap;
    try (XsProcess process = start()) {
      set(process, "k", "kept");
      heap = heapOf(process);
      set(process, "k", "undone");
    }
    kernel.log.clear();
    try (XsProcess process = XsEngine.SECOND.restore(new ByteArrayInputStream(heap))) {
      assertThat(get(process, "k")).isEqualTo("\"kept\"");
    }
    assertThat(kernel.log).isEmpty();
  }

  /** There are more keys than lines, and some values are too long for one. */
  @Test
  void theVatAndTheNodeAlwaysSeeTheLastWrite() throws XsFault {
    Random random = new Random(1);
    Map<String, String> model = new HashMap<>();
    try (XsProcess process = start()) {
      for (int i = 0; i < 6000; i++) {
        String key = i % 2 == 0 ? pick(random) : random.nextInt(500) + pick(random);
        int action = random.nextInt(5);
        if (action == 0) {
          run(process, "syscall('vatstoreDelete', " + quote(key) + ")");
          model.remove(key);
        } else if (action < 3) {
          model.put(key, pick(random).repeat(random.nextInt(4) == 0 ? random.nextInt(600) : 1));
          set(process, key, model.get(key));
        }
        assertThat(parse(get(process, key))).as(key).isEqualTo(model.get(key));
        assertThat(kernel.vatstore.get(key)).as(key).isEqualTo(model.get(key));
      }
    }
  }

  private static String pick(Random random) {
    return AWKWARD.get(random.nextInt(AWKWARD.size()));
  }

  private static @Nullable String parse(String json) {
    return ToyKernel.parse(json.getBytes(UTF_8)).textValue();
  }

  private XsProcess start() throws XsFault {
    XsProcess process = XsEngine.SECOND.start();
    run(process, SYSCALL);
    return process;
  }

  private String get(XsProcess process, String key) throws XsFault {
    String script =
        "encodeURIComponent(JSON.stringify(syscall('vatstoreGet', " + quote(key) + ")))";
    return URLDecoder.decode(run(process, script), UTF_8);
  }

  private void set(XsProcess process, String key, String value) throws XsFault {
    run(process, "syscall('vatstoreSet', " + quote(key) + ", " + quote(value) + ")");
  }

  @CanIgnoreReturnValue
  private String run(XsProcess process, String script) throws XsFault {
    return new String(process.evaluate(script, ToyKernel.COMPUTRONS_MAX, kernel).result(), UTF_8);
  }
}
