package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.bundle.Bundle;

/** What the recorded scenarios leave out of the vatAdmin and timer APIs, and genesis. */
class ServicesTest {
  @TempDir Path home;

  @Test
  void aBundleCanBeWaitedFor() {
    Bundle later = TestChain.bundle("rootless");
    try (TestChain chain = start("admin")) {
      chain.block(new Action.CallRoot("wait", "admin", "waitFor", "[\"" + later.id() + "\"]"));
      assertThat(chain.settle().promises()).isPositive();
      chain.block(new Action.InstallBundle("install", later));

      assertThat(chain.await("wait")).isEqualTo("\"" + later.id() + "\"");
      assertThat(chain.callRoot("admin", "waitFor", "[\"b1-\"]"))
          .contains("128 hexadecimal digits");
      assertThat(chain.callRoot("admin", "create", "[{\"nme\":1}]")).contains("has no option");
      assertThat(chain.callRoot("admin", "create", "[{\"enablePipelining\":true}]"))
          .contains("enablePipelining is refused");
      assertThat(chain.callRoot("admin", "create", "[{\"critical\":true}]"))
          .contains("critical of createVatByName is not valid");
      assertThat(chain.settle().promises()).isZero();
    }
  }

  @Test
  void aVatThatOutspendsItsMeterIsEnded() {
    try (TestChain chain = start("admin")) {
      assertThat(chain.callRoot("admin", "drainMeter", "[]")).contains("meter underflow");
    }
  }

  @Test
  void anUpgradeThatEmptiesAMeterDoesNotEndItsVat() {
    try (TestChain chain = start("admin")) {
      assertThat(chain.callRoot("admin", "upgradeOnEmptyMeter", "[]")).isEqualTo("[\"0\",null]");
    }
  }

  @Test
  void aClosedMeterIsGoneAndEndsItsVat() {
    try (TestChain chain = start("admin")) {
      assertThat(chain.callRoot("admin", "closeMeter", "[]"))
          .contains("the meter is closed", "meter underflow");
    }
  }

  @Test
  void theEndOfACriticalVatHaltsTheChain() {
    try (TestChain chain = start("admin")) {
      assertThatThrownBy(() -> chain.callRoot("admin", "failCritically", "[]"))
          .isInstanceOf(LocalFault.class)
          .hasMessageContaining("critical vat dynamic (v3) ended: fatal");
    }
  }

  @Test
  void aNotifierTicksUntilItIsCancelled() {
    try (TestChain chain = start("admin")) {
      assertThat(chain.callRoot("admin", "ticks", "[]"))
          .isEqualTo("[\"3\",[false,true],null,true]");
    }
  }

  @Test
  void theTimerTakesTheTokensAndTimesThatAgoricsDoes() {
    try (TestChain chain = start("admin")) {
      assertThat(chain.callRoot("admin", "falsyTokens", "[]")).isEqualTo("7");
      assertThat(chain.callRoot("admin", "ownTokens", "[]"))
          .isEqualTo("[\"0\",\"1\",\"2\",\"3\",\"4\",\"5\"]");
      assertThat(chain.callRoot("admin", "farFuture", "[]"))
          .isEqualTo("[\"18446744073709551616\",\"1\",\"TimerCancelled\"]");
    }
  }

  @Test
  void aGenesisThatCannotStartNamesTheVatAndTheCause() {
    assertThatThrownBy(() -> start("throwing"))
        .isInstanceOf(BadInput.class)
        .hasMessageContaining("the vat throwing failed")
        .hasMessageContaining("not today");
  }

  @Test
  void ringsOfResolvedPromisesAreFreed() throws IOException {
    Scenario scenario = Scenario.load("promises");
    try (TestChain chain = new TestChain(home, KernelOptions.parallel(), scenario.genesis())) {
      Audit before = chain.settle();
      chain.callRoot("driver", "run", scenario.argsJson());
      Audit after = chain.settle();

      assertThat(after.promises()).isEqualTo(before.promises());
    }
  }

  private TestChain start(String source) {
    List<Action.NamedBundle> bundles =
        List.of(new Action.NamedBundle(source, TestChain.bundle(source)));
    VatSpec vat = TestChain.spec(source, new Code.JavaScript(source));
    return new TestChain(
        home,
        KernelOptions.parallel(),
        new Action.Genesis(KernelParams.DEFAULT, bundles, List.of(vat), source));
  }
}
