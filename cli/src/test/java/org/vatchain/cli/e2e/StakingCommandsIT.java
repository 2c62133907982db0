package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.server.AppServer;
import org.vatchain.modules.gov.GovModule;
import org.vatchain.node.Node;
import org.vatchain.node.cometbft.GenesisDocument;

/** The commands that start a staked chain, use it, and hand an authority's chain over to one. */
class StakingCommandsIT extends InAShell {

  private Home home;

  @BeforeEach
  void open() {
    home = new Home(directory.resolve("default home"));
    vatd("init" + Shell.addresses(Shell.freePorts()));
    for (String name : List.of("ann", "ben")) {
      vatd("keys add " + name + " --keyring-backend test");
      vatd("genesis add-account " + name + " 1000000000ubld");
    }
  }

  @Test
  void gentxsStartAStakedChain() {
    assertThat(shell.quickVatd("genesis collect-gentxs").complaint()).contains("holds no gentx");
    assertThat(shell.quickVatd("genesis gentx ann 2000000000ubld").complaint())
        .contains("add-account");
    vatd("genesis gentx ann 7000000ubld --commission-rate 0.05");
    vatd("genesis gentx ben 3000000ubld --pubkey " + "A".repeat(43) + "=");
    vatd("genesis collect-gentxs");
    vatd("genesis set-params --module staking {\"max_entries\":2}");
    GenesisDocument genesis = GenesisDocument.read(home.genesisJson());
    assertThat(genesis.validators())
        .extracting(GenesisDocument.Validator::power)
        .containsExactly(7L, 3L);
    assertThat(genesis.appState().authority()).isEqualTo(GovModule.ACCOUNT);

    try (AppServer ignored = start()) {
      vatd("tx staking delegate ann 900ubld --from ben");
      vatd("tx staking redelegate ann ben 200ubld --from ben");
      String height =
          shell
              .quickVatd("tx staking unbond ann 300ubld --from ben -o json")
              .json()
              .path("height")
              .asText();
      vatd("tx staking cancel-unbond ann 100ubld " + height + " --from ben");
      vatd("tx staking edit-validator --website ann.example --from ann");
      vatd("tx distribution fund-validator-rewards-pool ann 7000500ubld --from ben");
      assertThat(vatd("query staking delegation ben ann")).contains("500.000000000000000000");
      assertThat(vatd("query staking unbonding-delegations-from ann")).contains("balance: 200");
      assertThat(vatd("query staking redelegation ben ann ben")).contains("initial_balance: 200");
      assertThat(vatd("query staking validator ann"))
          .contains("moniker: ann", "ann.example", "0.050000");
      assertThat(vatd("query staking params")).contains("max_entries: 2");
      assertThat(vatd("query distribution rewards ben")).contains("475.0000");
      assertThat(vatd("query slashing signing-info " + vatd("comet show-validator")))
          .contains("tombstoned: false");

      vatd("tx distribution withdraw-all-rewards --from ben");
      vatd("tx distribution withdraw-rewards ann --commission --from ann");
      assertThat(vatd("query distribution validator-outstanding-rewards ann"))
          .doesNotContain("ubld");
      assertThat(shell.quickVatd("tx slashing unjail --from ann").complaint())
          .contains("not jailed");
    }
  }

  @Test
  void anAuthorityNamesPayeesAndThenHandsOver() {
    String key = vatd("comet show-validator");
    String ben = vatd("keys show ben --address");
    vatd("genesis set-authority ann");
    try (AppServer ignored = start()) {
      vatd("tx authority set-validator " + key + " --name own --from ann");
      vatd("tx authority set-payee own ann --from ann");
      vatd("tx distribution set-payee ben --from ben");
      assertThat(vatd("query validators")).contains(ben);

      Path file =
          shell.write(
              "validator.json",
              "{\"pubkey\": \"%s\", \"amount\": \"5000000ubld\", \"moniker\": \"Ben\"}"
                  .formatted(key));
      vatd("tx authority set-params --module mint {\"inflation_max\":\"0.1\"} --from ann");
      vatd("tx authority open-staking --from ann");
      vatd("tx staking create-validator --from ben", file);
      vatd("tx authority hand-over-to-gov --from ann");
      assertThat(vatd("query validators").lines()).hasSize(2).last().asString().startsWith("Ben");
      assertThat(vatd("query mint params"))
          .contains("inflation_max: 0.100000", "inflation_min: 0.070000");
    }
  }

  private AppServer start() {
    return Node.startDev(home, AppConfig.read(home.appToml()), Duration.ofSeconds(1));
  }

  @CanIgnoreReturnValue
  private String vatd(String command, Object... more) {
    return shell.quickVatd(command, more).ok();
  }
}
