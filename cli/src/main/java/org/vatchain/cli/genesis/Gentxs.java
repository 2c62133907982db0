package org.vatchain.cli.genesis;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.modules.genutil.Gentx;
import org.vatchain.modules.staking.SharePool;

/** The files in which the first validators of a staked chain offer themselves. */
final class Gentxs {
  private Gentxs() {}

  static Path directoryOf(Home home) {
    return home.genesisJson().resolveSibling("gentx");
  }

  /** Those of every {@code .json} file, by name. */
  static List<Gentx> readAll(Path directory, Genesis genesis) {
    File[] files = directory.toFile().listFiles((parent, name) -> name.endsWith(".json"));
    if (files == null || files.length == 0) {
      throw new BadInput(directory + " holds no gentx; make one with: vatd genesis gentx");
    }
    List<Gentx> gentxs = new ArrayList<>();
    for (Path file : Arrays.stream(files).map(File::toPath).sorted().toList()) {
      JsonNode json = TextFiles.readJson(file);
      gentxs.add(Fields.within(file.toString(), () -> funded(StakedGenesis.read(json), genesis)));
    }
    Fields.requireDistinct("operator", gentxs, Gentx::operator);
    return gentxs;
  }

  /** Refuses one that could not pay its stake, or that could have no vote. */
  static Gentx funded(Gentx gentx, Genesis genesis) {
    Coins stake = Coins.fromProto(List.of(gentx.message().getValue()));
    if (genesis.accounts().stream()
        .noneMatch(
            account ->
                account.address().equals(gentx.operator()) && account.coins().covers(stake))) {
      throw new BadInput(
          "the genesis does not give %s its stake of %s; see: vatd genesis add-account"
              .formatted(gentx.operator(), stake));
    } else if (gentx.power() == 0) {
      throw new BadInput(
          "a vote takes a stake of " + SharePool.TOKENS_PER_POWER + ", and this is " + stake);
    }
    return gentx;
  }
}
