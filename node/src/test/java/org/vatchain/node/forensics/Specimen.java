package org.vatchain.node.forensics;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.snapshot.Snapshots;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.kernel.KernelFiles;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.xs.bundler.Bundler;

/** A stopped node with every kind of file, for tests to copy, damage and run on. */
final class Specimen {
  /** Serial, so that a vat is loaded only when a test calls it. */
  static final AppConfig CONFIG = TestChain.CONFIG.with(AppConfig.SERIAL, true);

  static final long HEIGHT = 4;

  private static final Bundle GREETER =
      Bundler.bundle(List.of(Path.of("../abci-app/src/test/js/greeter.js"))).get(0);

  private final Home home;
  private final Map<String, VatId> ids = new HashMap<>();

  Specimen(Path directory) {
    Genesis genesis =
        TestChain.GENESIS
            .withBundle("greeter", Json.parse("a bundle", GREETER.json().text()))
            .withVat(vat("greeter", new Code.JavaScript("greeter"), "{\"word\": \"Hello\"}"))
            .withVat(vat("hoarder", new Code.Java("hoarder"), "{}"))
            .withVat(vat("fickle", new Code.Java("fickle"), "{}"));
    try (TestChain chain = TestChain.start(directory, CONFIG, genesis)) {
      for (int seed = 0; chain.height() < HEIGHT; seed++) {
        chain.run(
            TestChain.BOB,
            call("greeter", "greet", "[\"Ada\"]"),
            call("hoarder", "add", "[" + seed + ", 600]"));
      }
    }
    home = new Home(directory);
    new Snapshots(home).export(CONFIG, 0);
    try (Replica replica = HomeReplica.open(home)) {
      replica.hashes(HEIGHT).vats().forEach((id, vat) -> ids.put(vat.name(), id));
    }
  }

  static MsgCall call(String vat, String method, String args) {
    return TestChain.call(TestChain.BOB, method, args).setVat(vat).build();
  }

  static TestChain open(Home home) {
    return new TestChain(home.root(), CONFIG, Disk.DURABLE);
  }

  /** Runs a statement, which must change a row, as a failing disk or a careless operator might. */
  static void tamper(Path directory, String sql) {
    try (Connection connection = Disk.DURABLE.open(directory.resolve("state.sqlite"));
        Statement statement = connection.createStatement()) {
      assertThat(statement.executeUpdate(sql)).isPositive();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  Home copyTo(Path target) {
    try (Stream<Path> files = Files.walk(home.root())) {
      for (Path file : files.toList()) {
        Files.copy(file, target.resolve(home.root().relativize(file)));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Home(target);
  }

  String id(String vat) {
    return ids.get(vat).toString();
  }

  Path directoryOf(Home copy, String vat) {
    return new KernelFiles(copy.kernel()).vat(ids.get(vat));
  }

  private static VatSpec vat(String name, Code code, String parameters) {
    return new VatSpec(name, code, parameters, true, false, true);
  }
}
