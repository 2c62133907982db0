package org.vatchain.app.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/**
 * A chain at its first snapshot, with something of every kind in it: heaps and transcripts, a base
 * and deltas, idle vats, deliveries in flight, and a call that is not yet answered.
 *
 * @param unanswered the transaction that settles when the relay is told to stop
 */
record BusyChain(TestChain chain, ByteString unanswered) implements AutoCloseable {
  static final long INTERVAL = 15;
  static final AppConfig CONFIG = TestChain.CONFIG.with(AppConfig.SNAPSHOT_INTERVAL, INTERVAL);

  private static final Bundle RELAY =
      Bundler.bundle(List.of(Path.of("src/test/js/relay.js"))).get(0);

  private static final Genesis GENESIS =
      TestChain.withParams(
              "{\"background_computrons\": 1000000, \"foreground_computrons\": 1000000}")
          .withBundle("relay", Json.parse("a bundle", RELAY.json().text()))
          .withVat(vat("relay", new Code.JavaScript("relay")))
          .withVat(vat("sleeper", new Code.JavaScript("relay")))
          .withVat(vat("hoarder", new Code.Java("hoarder")))
          .withBootstrap("relay");

  static BusyChain start(Path directory, AppConfig config) {
    TestChain chain = TestChain.start(directory, config, GENESIS);
    for (int seed = 0; seed < 4; seed++) {
      assertThat(chain.run(BOB, call("hoarder", "add", "[" + seed + ", 500]")).getLog()).isEmpty();
    }
    ByteString run = chain.sign(ALICE, TestChain.call(ALICE, "run", "[]").setVat("relay").build());
    chain.block(run);
    while (chain.height() < INTERVAL) {
      chain.block();
    }
    return new BusyChain(chain, run);
  }

  static VatSpec vat(String name, Code code) {
    return new VatSpec(name, code, "{}", true, false, true);
  }

  static MsgCall call(String vat, String method, String args) {
    return TestChain.call(BOB, method, args).setVat(vat).build();
  }

  @Override
  public void close() {
    chain.close();
  }
}
