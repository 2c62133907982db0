package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.xs.process.XsProcessTest.heapOf;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.cdp.Hash;

/** What a vat may keep, and which command is at fault for more. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BoundsTest {
  private final ToyKernel kernel = new ToyKernel();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "const f = n => n && 1 + f(n - 1); f(2000)",
        "const f = n => n && 1 + [n - 1].map(f)[0]; f(2000)",
        "const f = new Proxy(n => n && 1 + f(n - 1), {}); f(2000)",
        "function* f(n) { yield n && 1 + f(n - 1).next().value; } f(2000).next().value",
        "class A { constructor(n) { this.n = n && 1 + new A(n - 1).n; } } new A(2000).n",
        "const f = n => n ? f(n - 1) : 2000; f(1e6)",
        "JSON.stringify(JSON.parse('['.repeat(1000) + ']'.repeat(1000))).length"
      })
  void callsNestTwoThousandDeep(String script) throws XsFault {
    try (XsProcess process = kernel.startVat(XsEngine.SECOND)) {
      assertThat(kernel.evaluate(process, script)).isEqualTo("2000");
    }
  }

  @Test
  void namesInArgumentsAreFreed() throws XsFault {
    try (XsProcess process = kernel.startVat(XsEngine.SECOND)) {
      int before = heapOf(process).length;
      for (int call = 0; call < 150; call++) {
        Map<String, Integer> argument = new LinkedHashMap<>();
        for (int key = 0; key < 200; key++) {
          argument.put(call + "-" + key + "x".repeat(1000), 0);
        }
        kernel.send(process, "nonesuch", argument);
      }
      // They would be 30 MB.
      assertThat(heapOf(process).length).isLessThan(before + (8 << 20));
    }
  }

  @Test
  void aKeyThatIsInUseAnywhereOutlivesTheOthers() throws XsFault {
    try (XsProcess process = XsEngine.SECOND.start()) {
      run(
          process,
          """
          const name = word => ['only', word].join('In');
          const object = { [name('Object')]: 1, [Symbol.for('registered')]: 2 };
          const code = (0, eval)(`() => ({ ${name('Code')}: 3 })`);
          const pattern = new RegExp(`(?<${name('Pattern')}>a)`);
          const symbols = new Map([[Symbol('described'), [Symbol()]]]);
          const paused = (function* () { return { [name('Frame')]: yield }; })();
          paused.next();
          globalThis.recall = () => JSON.stringify([
            object, object[Symbol.for('registered')], code(), pattern.exec('a').groups,
            [...symbols].flat(2).map(String), paused.next(4).value]);
          0""");
      for (int i = 0; i < 3; i++) {
        run(process, "for (let i = 0; i < 5e4; i++) ({ [`k${i}`]: Symbol(i) }); 0");
      }
      assertThat(run(process, "recall()"))
          .isEqualTo(
              "[{\"onlyInObject\":1},2,{\"onlyInCode\":3},{\"onlyInPattern\":\"a\"},"
                  + "[\"Symbol(described)\",\"Symbol()\"],{\"onlyInFrame\":4}]");
    }
  }

  @Test
  void freedKeysAreReusedAlikeAfterAReload() throws XsFault {
    String litter =
        "for (let i = 0; i < 3e4; i++) if (Symbol.for(n++) && n % 1e4 < 1) all.push(Symbol());";
    try (XsProcess original = XsEngine.SECOND.start()) {
      run(original, "globalThis.n = 0; globalThis.all = [];" + litter);
      try (XsProcess loaded = XsEngine.SECOND.restore(new ByteArrayInputStream(heapOf(original)))) {
        run(original, litter);
        run(loaded, litter);
        assertThat(Hash.of(heapOf(loaded))).isEqualTo(Hash.of(heapOf(original)));
      }
    }
  }

  @Test
  void aTableThatTheFirstVersionFilledIsEmptied() throws XsFault {
    byte[] full;
    try (XsProcess process = XsEngine.FIRST.start()) {
      run(process, "for (let i = 0; i < 4_180_000; i++) Symbol(); 0");
      full = heapOf(process);
      assertFault(process, "for (let i = 0; i < 20_000; i++) Symbol()", XsFault.Kind.KEYS);
    }
    try (XsProcess process = XsEngine.SECOND.restore(new ByteArrayInputStream(full))) {
      assertThat(
              run(process, "(globalThis.all = Array.from({ length: 1e5 }, () => Symbol())).length"))
          .isEqualTo("100000");
    }
  }

  @Test
  void theCommandThatKeepsTooManyKeysFaults() throws XsFault {
    try (XsProcess process = XsEngine.SECOND.start()) {
      run(process, "globalThis.all = Array.from({ length: 4e6 }, () => Symbol()); 0");
      assertThat(run(process, "for (let i = 0; i < 3e5; i++) Symbol(); 1")).isEqualTo("1");
      assertFault(
          process, "all.push(Array.from({ length: 3e5 }, () => Symbol()))", XsFault.Kind.KEYS);
    }
  }

  @Test
  void theCommandThatPassesTheHeapsLimitIsTheOneThatFaults() throws XsFault {
    try (XsProcess process = XsEngine.SECOND.start()) {
      run(process, "globalThis.all = [new ArrayBuffer(1000 << 20)]; 0");
      assertThat(run(process, "new ArrayBuffer(100 << 20).byteLength >> 20")).isEqualTo("100");
      assertFault(process, "all.push(new ArrayBuffer(30 << 20))", XsFault.Kind.HEAP);
    }
  }

  /** Fills the pages of one class after another, and keeps one chunk in each. */
  @Test
  void fragmentingTheHeapIsAFaultAtTheSameCommandOnEveryReplica() throws XsFault {
    String scatter =
        """
        { const all = Array.from({ length: Math.floor((400 << 20) / size) }, () => new ArrayBuffer(size - 16));
          pins.push(all.filter((_, i) => i % Math.floor(32768 / size) === 0)); }
        size = sizes.pop(); gc(); 0""";
    List<Integer> faultedAt = new ArrayList<>();
    for (boolean reloads : List.of(false, true)) {
      XsProcess process = XsEngine.SECOND.start();
      run(
          process,
          "globalThis.pins = []; globalThis.size = 768; globalThis.sizes = [896, 1024, 1280, 1536, 1792, 2048, 2560, 3072, 3584]; 0");
      int round = 0;
      for (; !faults(process, scatter); round++) {
        if (reloads && round == 1) {
          process = DeterminismTest.reload(XsEngine.SECOND, process);
        }
      }
      assertThat(process.residentBytes()).isLessThan(3300L << 20);
      process.close();
      faultedAt.add(round);
    }
    assertThat(faultedAt).containsExactly(7, 7);
  }

  /** Each size is too large for the gaps that those before it have left. */
  @Test
  void largeChunksCannotUseUpTheAddressSpace() throws XsFault {
    try (XsProcess process = XsEngine.SECOND.start()) {
      run(process, "globalThis.pins = []; globalThis.size = 20 << 20; 0");
      for (int round = 0; round < 4; round++) {
        run(
            process,
            "size += 1 << 20; void Array.from({ length: 8 }, () => (pins.push(new ArrayBuffer(2e4)), new ArrayBuffer(size))); gc(); 0");
      }
      assertThat(process.residentBytes()).isLessThan(80 << 20);
    }
  }

  @CanIgnoreReturnValue
  private String run(XsProcess process, String script) throws XsFault {
    return new String(process.evaluate(script, Long.MAX_VALUE, kernel).result(), UTF_8);
  }

  private boolean faults(XsProcess process, String script) {
    try {
      assertThat(run(process, script)).isEqualTo("0");
      return false;
    } catch (XsFault fault) {
      assertThat(fault.kind()).isEqualTo(XsFault.Kind.HEAP);
      return true;
    }
  }

  private void assertFault(XsProcess process, String script, XsFault.Kind kind) {
    assertThatThrownBy(() -> run(process, script))
        .isInstanceOfSatisfying(XsFault.class, fault -> assertThat(fault.kind()).isEqualTo(kind));
  }
}
