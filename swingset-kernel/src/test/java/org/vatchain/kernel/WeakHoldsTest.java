package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;

/** Known failure: a vat that retired an import which its virtual data still held, and was ended. */
class WeakHoldsTest {
  private static final int KINDS = 4;

  @Test
  void anyMixOfHoldersKeepsVatsAliveAndCountsRight(@TempDir Path home) {
    Code code = new Code.JavaScript("holder");
    Action.Genesis genesis =
        new Action.Genesis(
            KernelParams.DEFAULT,
            List.of(new Action.NamedBundle("holder", TestChain.bundle("holder"))),
            List.of(TestChain.spec("holder", code), TestChain.spec("maker", code)),
            "holder");
    Random random = new Random(1);
    try (TestChain chain = new TestChain(home, KernelOptions.parallel(), genesis)) {
      Audit before = chain.settle();
      for (int block = 0; block < 80; block++) {
        String kinds = random.ints(1 + random.nextInt(3), 0, KINDS).boxed().toList().toString();
        chain.finalizeBlock(
            List.of(
                switch (random.nextInt(4)) {
                  case 0 -> new Action.CollectGarbage();
                  case 1 ->
                      new Action.CallRoot(
                          "", "holder", "forget", "[" + random.nextInt(KINDS) + "]");
                  default -> new Action.CallRoot("", "holder", "hold", "[" + kinds + "]");
                }));
        chain.commit();
        chain.audit();
      }
      IntStream.range(0, KINDS)
          .forEach(kind -> chain.callRoot("holder", "forget", "[" + kind + "]"));

      assertThat(chain.settle()).isEqualTo(before);
      assertThat(chain.reports).noneMatch(Report.VatEnded.class::isInstance);
      assertThat(Iterables.filter(chain.reports, Report.Settled.class))
          .allMatch(Report.Settled::fulfilled);
    }
  }
}
