package org.vatchain.node.forensics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.BOB;

import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.vatchain.app.config.Home;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Damage;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.proto.v1.MsgCall;

/** A record that this node stored and cannot decode stops it, and rejects nothing in state. */
@Timeout(120)
class UndecodableRecordTest {
  private static Specimen specimen;

  @TempDir Path directory;
  private Home home;

  @BeforeAll
  static void make(@TempDir Path scratch) {
    specimen = new Specimen(scratch.resolve("specimen"));
  }

  @BeforeEach
  void copy() {
    home = specimen.copyTo(directory.resolve("home"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"#\"calm", "calm", "z #\"calm\"", "#\"$0\""})
  void aJavaVatsValue(String stored) {
    try (TestChain chain = Specimen.open(home)) {
      chain.fulfil(BOB, Specimen.call("fickle", "write", "[\"monday\"]"));
    }
    Specimen.tamper(
        specimen.directoryOf(home, "fickle"),
        "UPDATE kv SET sum = NULL, value = CAST('%s' AS BLOB) WHERE key = CAST('vt/diary/monday' AS BLOB)"
            .formatted(stored));

    assertStops(Specimen.call("fickle", "read", "[\"monday\"]"), "stored value is damaged");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bigint", "number", "depth"})
  void butOneThatTheVatStoredPastALimitOnlyRejectsTheCall(String how) {
    try (TestChain chain = Specimen.open(home)) {
      assertThat(chain.reject(BOB, Specimen.call("fickle", "overreach", "[\"" + how + "\"]")))
          .contains("the passed data");
    }
  }

  @Test
  void aKernelRecord() {
    Specimen.tamper(
        new KernelFiles(home.kernel()).kernel(),
        "UPDATE kv SET sum = NULL, value = x'80' WHERE substr(key, 1, 2) = x'016f'");

    assertStops(Specimen.call("fickle", "tell", "[]"), "is damaged: an encoded record");
  }

  @Test
  void aHostRecord() {
    Specimen.tamper(
        home.host(),
        "UPDATE live SET sum = NULL, value = x'80' WHERE CAST(key AS TEXT) LIKE '_published/fickle'");

    assertStops(
        Specimen.call("fickle", "tell", "[]"), "published/fickle of the swingset store is damaged");
  }

  private void assertStops(MsgCall call, String cause) {
    try (TestChain chain = Specimen.open(home)) {
      assertThatThrownBy(() -> chain.settle(BOB, call)).hasMessageContaining(cause);
      assertThatThrownBy(chain.node()::await).isInstanceOf(Damage.class);
    }
  }
}
