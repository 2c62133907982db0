package org.vatchain.node.forensics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.node.forensics.Specimen.call;

import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.store.StoreReader;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.node.forensics.Comparison.Pair;
import org.vatchain.node.forensics.Comparison.Step;
import org.vatchain.proto.v1.MsgCall;

class DiffTest {
  private static final long PARTED = Specimen.HEIGHT + 1;
  private static final MsgCall[] WEEK = {
    call("fickle", "write", "[\"thursday\"]"),
    call("fickle", "write", "[\"friday\"]"),
    call("fickle", "write", "[\"saturday\"]")
  };
  private static final MsgCall GREET = call("greeter", "greet", "[\"Ada\"]");

  private static Specimen specimen;

  private Home healthy;
  private Home diverged;

  @BeforeAll
  static void makeSpecimen(@TempDir Path directory) {
    specimen = new Specimen(directory);
  }

  @BeforeEach
  void copy(@TempDir Path directory) {
    healthy = specimen.copyTo(directory.resolve("healthy"));
    diverged = specimen.copyTo(directory.resolve("diverged"));
  }

  @Test
  void nodesAtDifferentHeightsAgree() {
    run(healthy, "calm", 2, WEEK);
    assertThat(diff().agree()).isTrue();
    assertThat(diff().height()).isEqualTo(Specimen.HEIGHT);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 15})
  void namesTheDeliveryAndKeyHoweverFarTheHealthyNodeHasRun(int blocksMore) {
    run(healthy, "calm", blocksMore, WEEK);
    run(diverged, "cross", 0, WEEK);

    Comparison found = diff();
    assertThat(found.height()).isEqualTo(PARTED);
    assertThat(found.stores()).containsExactly("swingset");
    assertThat(found.parts()).hasSize(1);
    assertFriday(found);
    try (StoreReader vat = StoreReader.open(specimen.directoryOf(healthy, "fickle"))) {
      assertThat(vat.saved(found.parts().get(0).step().number()) == null).isEqualTo(blocksMore > 0);
    }
  }

  @Test
  void namesThemWhenTheHealthyNodeHasPrunedThatHeight() {
    try (TestChain chain =
        new TestChain(
            healthy.root(), Specimen.CONFIG.with(AppConfig.KEEP_HEIGHTS, 1L), Disk.DURABLE)) {
      IntStream.range(0, 15).forEach(unused -> chain.run(TestChain.BOB, WEEK));
    }
    assertThatThrownBy(this::diff).hasMessageContaining("no height is on both nodes");
    run(diverged, "cross", 0, WEEK);
    assertFriday(diff());
  }

  @Test
  void findsTheFirstBlockWhenBothHaveRunOn() {
    MsgCall tell = call("fickle", "tell", "[]");
    run(healthy, "calm", 15, WEEK[0], tell);
    run(diverged, "cross", 14, WEEK[0], tell);

    Comparison found = diff();
    Step step = found.parts().get(0).step();
    assertThat(found.height()).isEqualTo(PARTED);
    assertThat(step.delivery()).contains("tell");
    assertThat(step.surelyFirst()).isFalse();
    assertThat(step.records()).extracting(Pair::what).containsExactly("sends and resolutions");
    assertThat(found.hostKeys())
        .singleElement()
        .satisfies(
            key -> {
              assertThat(key.what()).startsWith("swingset outcome/");
              assertThat(key.b()).contains("cross");
            });
    assertThat(found.next().get(0)).contains("--halt-height " + PARTED);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 15})
  void tracesAJavaScriptVatsDifferenceToATamperedRow(int blocksMore) {
    Specimen.tamper(
        specimen.directoryOf(diverged, "greeter"),
        "UPDATE kv SET sum = NULL, value = CAST(replace(value, '#[3', '#[7') AS BLOB)"
            + " WHERE CAST(key AS TEXT) LIKE '%scount'");
    run(healthy, "calm", blocksMore, GREET);
    run(diverged, "calm", 0, GREET);

    Step step = diff().parts().get(0).step();
    assertThat(step.delivery()).contains("greet", "Ada");
    assertThat(step.keys().get(0).what()).startsWith("vatstore vc.").endsWith("count");
    assertThat(step.keys().get(0).a()).contains("#[4");
    assertThat(step.keys().get(0).b()).contains("#[8");
    assertThat(step.records()).extracting(Pair::what).contains("transcript");
    assertThat(step.keysBefore()).hasSize(blocksMore == 0 ? 1 : 0);
  }

  @Test
  void namesTheKernelsKeyWhenNoVatIsTheCause() {
    Specimen.tamper(
        new KernelFiles(diverged.kernel()).kernel(),
        "UPDATE kv SET sum = NULL, value = zeroblob(32) WHERE key = CAST(char(6) || 'events' AS BLOB)");
    run(healthy, "calm", 0, WEEK);
    run(diverged, "calm", 0, WEEK);

    assertThat(diff().summary()).contains("the kernel, step", "events");
    assertThat(diff().next()).anyMatch(advice -> advice.contains("one store is damaged"));
  }

  @Test
  void namesTheHostsKeys() {
    run(healthy, "calm", 0, TestChain.send(TestChain.BOB, TestChain.ALICE.address(), "1uist"));
    run(diverged, "calm", 0, TestChain.send(TestChain.BOB, TestChain.ALICE.address(), "2uist"));

    assertThat(diff().parts()).isEmpty();
    assertThat(diff().stores()).containsExactly("bank");
    assertThat(diff().hostKeys())
        .extracting(key -> key.a() + " " + key.b())
        .containsExactlyInAnyOrder("999 998", "1001 1002");
  }

  @Test
  void saysWhenAVatIsNotInTheHome() {
    run(healthy, "calm", 0, WEEK);
    run(diverged, "cross", 0, WEEK);
    Directories.delete(specimen.directoryOf(healthy, "fickle"));

    assertThat(diff().summary()).contains("(fickle), one of steps");
    assertThat(diff().parts().get(0).unknown())
        .contains("not in " + healthy.root(), "remote worker");
  }

  private static void assertFriday(Comparison found) {
    Comparison.Part part = found.parts().get(0);
    assertThat(found.summary())
        .contains("Block " + PARTED, "vat " + specimen.id("fickle"), "key vatstore t/diary/friday");
    assertThat(part.step().number()).isEqualTo(part.firstStep() + 1).isLessThan(part.lastStep());
    assertThat(part.step().delivery()).contains("write", "friday");
    assertThat(part.step().surelyFirst()).isTrue();
    assertThat(part.step().keys())
        .containsExactly(new Pair("vatstore t/diary/friday", "#\"calm\"", "#\"cross\""));
  }

  /**
   * Sends the messages in one block, and again in each further block, so that their vats retire.
   */
  private static void run(Home home, String mood, int blocksMore, Message... messages) {
    Fickle.mood = mood;
    try (TestChain chain = Specimen.open(home)) {
      for (int block = 0; block <= blocksMore; block++) {
        assertThat(chain.run(TestChain.BOB, messages).getLog()).isEmpty();
      }
    } finally {
      Fickle.mood = "calm";
    }
  }

  private Comparison diff() {
    try (Replica a = HomeReplica.open(healthy);
        Replica b = HomeReplica.open(diverged)) {
      return Diff.between(a, b);
    }
  }
}
