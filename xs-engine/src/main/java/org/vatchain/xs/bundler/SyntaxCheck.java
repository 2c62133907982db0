package org.vatchain.xs.bundler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;
import org.vatchain.xs.process.EngineListener;
import org.vatchain.xs.process.XsEngine;
import org.vatchain.xs.process.XsFault;
import org.vatchain.xs.process.XsProcess;

/** Has the engine compile modules as a vat's start would, and run none of them. */
final class SyntaxCheck implements AutoCloseable {
  static final XsEngine ENGINE = XsEngine.SECOND;

  private static final long COMPUTRONS_MAX = 5_000_000_000L;

  /**
   * A module's script is one function, so evaluating it runs nothing. The engine's parser gives its
   * line as the error's place, and SES gives it in the message.
   */
  private static final String COMPILE =
      """
      try {
        new Compartment().evaluate(%s);
        '';
      } catch (error) {
        const inMessage = / at <unknown>:(\\d+)/;
        const [, line = 1] = inMessage.exec(error) ?? /:(\\d+)/.exec(takePlaces(error)) ?? [];
        `${line}: the engine refuses this: ${error.message.replace(inMessage, '')}`;
      }
      """;

  /** The hashes of the latest scripts that passed. A save changes few of a bundle's. */
  private static final Cache<Hash, Boolean> PASSED =
      CacheBuilder.newBuilder().maximumSize(10_000).build();

  private final XsProcess process = ENGINE.start();

  /** Throws {@link BadInput}, with the file and line, if the engine refuses the script. */
  void compile(String file, String script) {
    Hash hash = Hash.of(script.getBytes(UTF_8));
    if (PASSED.getIfPresent(hash) != null) {
      return;
    }
    // SES searches all of a script for `import(` and HTML comments, its strings too.
    String literal = Json.string(script).replace("(", "\\x28").replace("-", "\\x2d");
    try {
      byte[] refusal =
          process
              .evaluate(
                  COMPILE.formatted(literal),
                  COMPUTRONS_MAX,
                  EngineListener.answering(unused -> Bytes.EMPTY))
              .result();
      if (refusal.length > 0) {
        throw new BadInput(file + ":" + new String(refusal, UTF_8));
      }
      PASSED.put(hash, true);
    } catch (XsFault limit) {
      throw new BadInput(file + ": while this was compiled, " + limit.getMessage(), limit);
    }
  }

  @Override
  public void close() {
    process.close();
  }
}
