package org.vatchain.cli.genesis;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.Workspace;
import org.vatchain.cli.node.ScratchChain;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.modules.gov.GovModule;
import org.vatchain.node.cometbft.GenesisDocument;

/** Checks a genesis as far as one machine can: by making the chain's first block from it. */
final class GenesisCheck {
  private static final Logger log = LoggerFactory.getLogger(GenesisCheck.class);

  private GenesisCheck() {}

  /** Returns a summary, for operators to compare. */
  static ObjectNode run(Path file) {
    GenesisDocument document = GenesisDocument.read(file);
    document.requireValidators();
    document.requireFitToLaunch();
    Genesis state = document.appState();
    Set<String> accounts = accountsIn(state);
    if (!state.authority().equals(GovModule.ACCOUNT)
        && !accounts.contains(state.authority().toString())) {
      log.warn("the authority has no account, so it cannot pay for a transaction");
    }
    Activity.now("starting the vats");
    makeFirstBlock(document);
    return Json.object()
        .put("chainId", document.chainId())
        .put("authority", state.authority().toString())
        .put("validators", document.validators().size())
        .put("accounts", accounts.size())
        .put("vats", state.vats().size())
        .put("sha256", Hash.of(TextFiles.read(file).getBytes(UTF_8)).hex());
  }

  /** An export lists them under the SDK's keys. */
  private static Set<String> accountsIn(Genesis state) {
    Set<String> addresses = new TreeSet<>();
    state.accounts().forEach(account -> addresses.add(account.address().toString()));
    addresses.addAll(state.others().at("/auth/accounts").findValuesAsText("address"));
    addresses.addAll(state.others().at("/bank/balances").findValuesAsText("address"));
    return addresses;
  }

  private static void makeFirstBlock(GenesisDocument document) {
    try (Workspace scratch = Workspace.createTemporary()) {
      Home home = new Home(scratch.path());
      document.write(home.genesisJson());
      ScratchChain.start(home).close();
    }
  }
}
