package org.vatchain.cli;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.server.AppServer;
import org.vatchain.cli.node.DevHome;
import org.vatchain.cli.node.ScratchChain;

/**
 * Goes once through what vatd commonly does, on a throwaway chain. {@code bin/vatd} has the JVM
 * archive the classes that this loads, so that later starts need not parse and verify them.
 */
public final class Rehearsal {
  private static final List<String> COMMANDS =
      List.of(
          "status",
          "tx call counter increment 1 --from alice",
          "tx send bob 1ubld --from alice",
          "query vats",
          "query bank balances alice",
          "query vstorage children",
          "query params",
          "query console",
          "query app-hash --output json",
          "query vat counter --prove");

  private Rehearsal() {}

  public static void main(String[] arguments) {
    try (Workspace scratch = Workspace.createTemporary();
        AppServer node = ScratchChain.start(DevHome.prepare(scratch.path()))) {
      for (String command : COMMANDS) {
        List<String> words = new ArrayList<>(Splitter.on(' ').splitToList(command));
        words.add("--grpc=" + node.address(AppConfig.GRPC_ADDRESS));
        words.add("--home=" + scratch.path());
        Vatd.execute(words.toArray(String[]::new));
      }
    }
    System.exit(Vatd.execute("--help"));
  }
}
