package org.vatchain.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Action.UpgradeStyle;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.protocol.VatId;

/** A JavaScript contract's life, as the host's actions drive it. */
class ContractTest {
  private static final KernelParams PARAMS =
      new KernelParams(60_000_000, 8_000_000, 4, 64, 10_000_000, 5000, 1000);

  @TempDir Path home;
  private TestChain chain;

  @BeforeEach
  void deploy() {
    chain =
        new TestChain(
            home.resolve("first"),
            KernelOptions.parallel(),
            new Action.Genesis(PARAMS, List.of(), List.of(), null));
    Code code = install("bank-original");
    assertThat(chain.answer(id -> new Action.Deploy(id, TestChain.spec("bank", code))))
        .isEqualTo("{\"vat\":\"v2\"}");
  }

  @AfterEach
  void stop() {
    chain.close();
  }

  @Test
  void badCallsAreRejectedWithTheirCauseAndTheVatLivesOn() {
    assertThat(chain.call("bank", "deposit", "[5]")).isEqualTo("[5,\"<remotable>\"]");

    assertThat(chain.call("bank", "echo", "[\"$0\",\"(a\",{\"#error\":\"x\"}]"))
        .isEqualTo("[{\"sender\":\"alice\"},\"$0\",\"(a\",{\"#error\":\"x\"}]");
    assertThat(chain.call("bank", "echo", "[1"))
        .isEqualTo("rejected: the argument list is not valid JSON");
    assertThat(chain.call("bank", "echo", "{}"))
        .isEqualTo("rejected: the arguments must be a JSON array");
    assertThat(chain.call("bank", "fail", "[]")).isEqualTo("rejected: no luck");
    assertThat(chain.call("bank", "spin", "[]"))
        .isEqualTo("rejected: the vat ran out of computrons");
    assertThat(chain.call("bank", "huge", "[]")).contains("over the limit of 65536");
    for (String method : List.of("secret", "$0", "valueOf", "__getMethodNames__", "")) {
      assertThat(chain.call("bank", method, "[]")).startsWith("rejected: target has no method");
    }
    assertThat(chain.call("timer", "ring", "[]"))
        .isEqualTo("rejected: the vat timer has published nothing");
    assertThat(chain.call("nobody", "echo", "[]"))
        .isEqualTo("rejected: there is no vat named \"nobody\"");

    assertThat(chain.call("bank", "deposit", "[1]")).startsWith("[6,");
  }

  @ParameterizedTest
  @CsvSource({
    "rootless, lacks buildRootObject",
    "throwing, not today",
    "looping, ran out of computrons"
  })
  void codeThatCannotStartLeavesNothingBehindAndTheOldVersionRuns(String source, String cause) {
    chain.call("bank", "deposit", "[5]");
    Code code = install(source);
    Audit before = chain.settle();

    assertThat(chain.answer(id -> new Action.Deploy(id, TestChain.spec("other", code))))
        .startsWith("rejected: ")
        .contains(cause);
    assertThat(upgrade(chain, code, UpgradeStyle.DURABLE)).startsWith("rejected: ").contains(cause);

    assertThat(chain.call("bank", "describe", "[]")).isEqualTo("\"original with 1 receipts\"");
    assertThat(chain.settle()).isEqualTo(before);
    assertThat(Directories.list(new KernelFiles(chain.home).vats())).hasSize(2);
  }

  @Test
  void aReplayRebuildsTheHeapOnANodeThatJoinedLater() throws IOException {
    Code renamed = install("bank-renamed");
    Code greedy = install("bank-greedy");
    chain.call("bank", "deposit", "[5]");
    assertThat(
            upgrade(
                chain,
                new Code.JavaScript(TestChain.bundle("bank-original").id()),
                UpgradeStyle.DURABLE))
        .isEqualTo("{\"incarnationNumber\":1}");
    assertThat(upgrade(chain, install("throwing"), UpgradeStyle.DURABLE)).startsWith("rejected: ");
    chain.call("bank", "deposit", "[7]");
    chain.settle();
    chain.call("bank", "spin", "[]");
    chain.call("bank", "deposit", "[20]");

    try (TestChain joined = chain.copyByArchives(home.resolve("joined"))) {
      for (TestChain node : List.of(chain, joined)) {
        assertThat(upgrade(node, greedy, UpgradeStyle.REPLAY_DRY_RUN))
            .matches(
                "rejected: at delivery \\d+ \\(the message \\[\"deposit\".*,20]]\\) the new code sent or resolved something else");
        assertThat(upgrade(node, renamed, UpgradeStyle.REPLAY_DRY_RUN))
            .isEqualTo("{\"incarnationNumber\":1}");
        assertThat(upgrade(node, greedy, UpgradeStyle.REPLAY)).startsWith("rejected: at delivery");
        assertThat(upgrade(node, renamed, UpgradeStyle.REPLAY))
            .isEqualTo("{\"incarnationNumber\":1}");
        node.restart();
        assertThat(node.call("bank", "deposit", "[1]")).startsWith("[33,");
        assertThat(node.call("bank", "describe", "[]")).isEqualTo("\"renamed with 3 receipts\"");
        node.settle();
      }
      assertThat(joined.hash).isEqualTo(chain.hash);
    }
  }

  @Test
  void callsBehindAnUpgradeMeetTheNewVersion() {
    Code renamed = install("bank-renamed");
    chain.block(
        new Action.Call("first", "bank", "deposit", "{}", "[1]"),
        new Action.Upgrade("upgrade", "bank", renamed, "{}", UpgradeStyle.DURABLE),
        new Action.Call("second", "bank", "describe", "{}", "[]"));

    assertThat(chain.await("second")).isEqualTo("\"renamed with 1 receipts\"");
    chain.settle();
    assertThat(upgrade(chain, install("tiny"), UpgradeStyle.DURABLE)).contains("2");
    assertThat(chain.call("bank", "describe", "[]")).contains("has published nothing");
  }

  @Test
  void anUpgradeWithoutParametersHasThoseOfTheLastStartThatSucceeded() throws IOException {
    Code code = install("terms");
    Code throwing = install("throwing");
    int keys = chain.settle().keys();
    chain.answer(
        id -> new Action.Deploy(id, new VatSpec("sale", code, "{\"goal\":1}", true, false, true)));
    chain.answer(id -> upgradeSale(id, code, ""));
    assertThat(chain.call("sale", "terms", "[]")).isEqualTo("{\"goal\":1}");

    chain.block(
        upgradeSale("changes", code, "{\"goal\":2}"),
        upgradeSale("fails", throwing, "{\"goal\":3}"),
        upgradeSale("keeps", code, ""));
    assertThat(chain.await("keeps")).isEqualTo("{\"incarnationNumber\":3}");
    assertThat(chain.call("sale", "terms", "[]")).isEqualTo("{\"goal\":2}");
    chain.settle();

    try (TestChain joined = chain.copyByArchives(home.resolve("joined"))) {
      joined.answer(id -> upgradeSale(id, code, ""));
      assertThat(joined.call("sale", "terms", "[]")).isEqualTo("{\"goal\":2}");
    }
    chain.answer(id -> upgradeSale(id, code, "{}"));
    chain.answer(id -> upgradeSale(id, code, ""));
    assertThat(chain.call("sale", "terms", "[]")).isEqualTo("{}");

    chain.answer(id -> new Action.Terminate(id, "sale", "over"));
    assertThat(chain.settle().keys()).isEqualTo(keys);
  }

  @Test
  void anUpgradeGivesNoVatTheChainThatItLacked() {
    VatSpec confined = new VatSpec("confined", install("tiny"), "{}", false, false, true);
    chain.answer(id -> new Action.Deploy(id, confined));
    Code bank = install("bank-original");

    assertThat(
            chain.answer(
                id -> new Action.Upgrade(id, "confined", bank, "{}", UpgradeStyle.DURABLE)))
        .contains("incarnationNumber");
    assertThat(chain.call("confined", "describe", "[]")).contains("has published nothing");
  }

  @Test
  void aRequestToTheChainIsAnsweredInALaterBlock() {
    chain.block(new Action.Call("call", "bank", "announce", "{}", "[\"hello\"]"));
    Report.Request request =
        Iterables.getOnlyElement(Iterables.filter(chain.reports, Report.Request.class));
    assertThat(List.of(request.vat(), request.method(), request.argsJson()))
        .containsExactly("bank", "setValue", "[\"news\",\"hello\"]");

    chain.block(new Action.Answer(request.request(), false, "the store is full"));
    assertThat(chain.await("call")).isEqualTo("rejected: the store is full");
  }

  @Test
  void anEndedVatFreesItsNameButACriticalOneCannotBeEnded() {
    Code code = install("bank-original");
    assertThat(chain.answer(id -> new Action.Deploy(id, TestChain.spec("bank", code))))
        .contains("is taken");
    assertThat(chain.answer(id -> new Action.Terminate(id, "timer", ""))).contains("is critical");

    chain.answer(id -> new Action.Terminate(id, "bank", "closed"));
    assertThat(chain.reports)
        .contains(
            new Report.Published("bank", false),
            new Report.VatEnded(new VatId(2), "bank", "closed"));
    assertThat(chain.answer(id -> new Action.Deploy(id, TestChain.spec("bank", code))))
        .isEqualTo("{\"vat\":\"v3\"}");
  }

  @CanIgnoreReturnValue
  private static String upgrade(TestChain node, Code code, UpgradeStyle style) {
    return node.answer(id -> new Action.Upgrade(id, "bank", code, "{}", style));
  }

  private static Action upgradeSale(String id, Code code, String parameters) {
    return new Action.Upgrade(id, "sale", code, parameters, UpgradeStyle.DURABLE);
  }

  private Code install(String source) {
    Bundle bundle = TestChain.bundle(source);
    assertThat(chain.answer(id -> new Action.InstallBundle(id, bundle))).contains(bundle.id());
    return new Code.JavaScript(bundle.id());
  }
}
