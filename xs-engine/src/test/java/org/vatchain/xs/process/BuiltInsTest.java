package org.vatchain.xs.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks the parts of XS that we replaced against other implementations. */
class BuiltInsTest {
  private static final ImmutableMap<String, DoubleBinaryOperator> MATH =
      ImmutableMap.<String, DoubleBinaryOperator>builder()
          .put("acos", (x, y) -> StrictMath.acos(x))
          .put("asin", (x, y) -> StrictMath.asin(x))
          .put("atan", (x, y) -> StrictMath.atan(x))
          .put("atan2", StrictMath::atan2)
          .put("cbrt", (x, y) -> StrictMath.cbrt(x))
          .put("cos", (x, y) -> StrictMath.cos(x))
          .put("cosh", (x, y) -> StrictMath.cosh(x))
          .put("exp", (x, y) -> StrictMath.exp(x))
          .put("expm1", (x, y) -> StrictMath.expm1(x))
          .put("hypot", StrictMath::hypot)
          .put("log", (x, y) -> StrictMath.log(x))
          .put("log10", (x, y) -> StrictMath.log10(x))
          .put("log1p", (x, y) -> StrictMath.log1p(x))
          .put("pow", StrictMath::pow)
          .put("sin", (x, y) -> StrictMath.sin(x))
          .put("sinh", (x, y) -> StrictMath.sinh(x))
          .put("tan", (x, y) -> StrictMath.tan(x))
          .put("tanh", (x, y) -> StrictMath.tanh(x))
          .buildOrThrow();

  private final XsProcess process = XsEngine.SECOND.start();
  private final Random random = new Random(1);

  @AfterEach
  void close() {
    process.close();
  }

  @Test
  void mathAgreesWithStrictMath() throws XsFault {
    List<Double> xs = Stream.generate(this::anyDouble).limit(2000).toList();
    for (var function : MATH.entrySet()) {
      String calls = "(x, i, xs) => `${Math." + function.getKey() + "(x, xs.at(i - 1))}`";
      JsonNode results = json(xs + ".map(" + calls + ")");
      for (int i = 0; i < xs.size(); i++) {
        double y = xs.get((i + xs.size() - 1) % xs.size());
        double expected = function.getValue().applyAsDouble(xs.get(i), y);
        // StrictMath promises 2.5 units in the last place at worst.
        double tolerance = Double.isFinite(expected) ? 2.5 * Math.ulp(expected) : 0;
        assertThat(Double.parseDouble(results.get(i).asText()))
            .as("%s(%s, %s)", function.getKey(), xs.get(i), y)
            .isCloseTo(expected, within(tolerance));
      }
    }
  }

  @Test
  void bigIntsDivideAndPrintAsBigIntegersDo() throws XsFault {
    for (int i = 0; i < 2000; i++) {
      BigInteger a = anyBigInteger();
      BigInteger b = anyBigInteger().setBit(0);
      int radix = 2 + random.nextInt(35);
      String script = "[%sn / %sn, %sn %% %sn].map(n => n.toString(%d))";
      assertThat(evaluate(script.formatted(a, b, a, b, radix)))
          .as("%s / %s", a, b)
          .isEqualTo(a.divide(b).toString(radix) + "," + a.remainder(b).toString(radix));
    }
  }

  /** Node's answers are the reference: building the engine needs Node anyway. */
  @ParameterizedTest
  @ValueSource(strings = {"differential.js", "formats.js"})
  void randomUseOfTheLanguageAgreesWithNode(String name) throws Exception {
    byte[] script = XsEngine.resource(name);
    Process node = new ProcessBuilder("node", "--print").start();
    try (var stdin = node.getOutputStream()) {
      stdin.write(script);
    }
    List<String> expected = node.inputReader(UTF_8).lines().toList();
    assertThat(expected).hasSizeGreaterThan(10_000);
    List<String> actual = evaluate(new String(script, UTF_8)).lines().toList();
    for (int i = 0; i < expected.size(); i++) {
      assertThat(actual.get(i)).isEqualTo(expected.get(i));
    }
  }

  private double anyDouble() {
    return switch (random.nextInt(5)) {
      case 0 -> Double.longBitsToDouble(random.nextLong());
      case 1 -> random.nextInt(41) - 20;
      case 2 -> 1 + random.nextGaussian() * 1e-9;
      default -> random.nextGaussian() * Math.pow(10, random.nextInt(8) - 5);
    };
  }

  // Limbs of all ones or all zeros reach the corrections in long division.
  private BigInteger anyBigInteger() {
    BigInteger number = BigInteger.ZERO;
    for (int limbs = random.nextInt(7); limbs > 0; limbs--) {
      int[] choices = {0, -1, Integer.MIN_VALUE, random.nextInt()};
      long limb = Integer.toUnsignedLong(choices[random.nextInt(choices.length)]);
      number = number.shiftLeft(32).add(BigInteger.valueOf(limb));
    }
    return random.nextBoolean() ? number : number.negate();
  }

  private JsonNode json(String expression) throws XsFault {
    return ToyKernel.parse(evaluate("JSON.stringify(" + expression + ")").getBytes(UTF_8));
  }

  private String evaluate(String script) throws XsFault {
    return new String(process.evaluate(script, Long.MAX_VALUE, new ToyKernel()).result(), UTF_8);
  }
}
