package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Those of xsnap-2's built-ins whose effects outlast a command. The probes have the others. */
class LanguageTest {
  private XsProcess process = XsEngine.SECOND.start();

  @AfterEach
  void close() {
    process.close();
  }

  @Test
  void fromAsyncGoesOnAfterAReload() throws XsFault {
    evaluate(
        """
        new Compartment({ out: globalThis.out = {} }).evaluate(`
          out.later = Promise.withResolvers();
          Array.fromAsync([1, out.later.promise], async n => 2 * n).then(all => out.all = all)`)
        """);
    reload();
    evaluate("out.later.resolve(2)");
    assertThat(evaluate("out.all")).isEqualTo("2,4");
  }

  @Test
  void aReplacementMayNameAGroupOfAnyLength() throws XsFault {
    evaluate("globalThis.name = 'x'.repeat(300)");
    assertThat(evaluate("'a'.replace(RegExp(`(?<${name}>a)`), `[$<${name}>|$<${name}y>]`)"))
        .isEqualTo("[a|]");
  }

  @Test
  void forAwaitClosesAnIteratorWhoseValueRejects() throws XsFault {
    evaluate(
        """
        globalThis.seen = [];
        (async () => {
          function* values() { try { yield Promise.reject('no') } finally { seen.push('closed') } }
          for await (const value of values()) seen.push(value);
        })().catch(reason => seen.push(reason))
        """);
    assertThat(evaluate("seen")).isEqualTo("closed,no");
  }

  /** So many symbols are enough to have their ids freed when the command ends. */
  @Test
  void aSymbolDoesNotInheritTheWeakEntriesOfOneThatHadItsId() throws XsFault {
    evaluate(
        """
        Object.assign(globalThis, { kept: Symbol(), map: new WeakMap(), finalized: 0 });
        globalThis.registry = new FinalizationRegistry(() => finalized++);
        map.set(kept, 'kept');
        for (let i = 0; i < 50000; i++) {
          const symbol = Symbol();
          map.set(symbol, i);
          registry.register(symbol);
        }
        """);
    reload();
    assertThat(evaluate("Array.from({ length: 50000 }, () => Symbol()).some(s => map.has(s))"))
        .isEqualTo("false");
    evaluate("gc()");
    assertThat(evaluate("[map.get(kept), finalized]")).isEqualTo("kept,50000");
  }

  @Test
  void aHeapOfTheFirstEngineGetsTheMendsButNoAdditions() throws XsFault {
    process.close();
    process = XsEngine.FIRST.start();
    evaluate("globalThis.old = { pattern: /(?<=a)\\/(?<b>b+)/iu, items: [1, 2].values() }");
    reload();
    assertThat(
            evaluate(
                """
                [0.4.toFixed(0), 'a/BB'.match(old.pattern).groups.b, old.pattern.flags,
                 [old.items.next(), old.items.next()].map(step => step.value), typeof [].toSorted]
                """))
        .isEqualTo("0,BB,iu,1,2,undefined");
    assertThat(evaluate("try { RegExp('a', 'v') } catch (error) { error.name }"))
        .isEqualTo("SyntaxError");
  }

  private void reload() {
    byte[] heap = XsProcessTest.heapOf(process);
    process.close();
    process = XsEngine.SECOND.restore(new ByteArrayInputStream(heap));
  }

  private String evaluate(String script) throws XsFault {
    return new String(process.evaluate(script, Long.MAX_VALUE, new ToyKernel()).result(), UTF_8);
  }
}
