package org.vatchain.app.genesis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.Comparator;
import java.util.List;
import org.vatchain.app.release.Release;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.tx.SdkJson;
import org.vatchain.modules.genutil.Gentx;
import org.vatchain.modules.genutil.GenutilModule;
import org.vatchain.modules.staking.StakingModule;

/** The part of a genesis that makes its chain a staked one. */
public final class StakedGenesis {
  private static final SdkJson JSON = Release.CURRENT.describe().txRules().json();

  private StakedGenesis() {}

  public static JsonNode write(Gentx gentx) {
    return JSON.write(gentx.tx());
  }

  public static Gentx read(JsonNode written) {
    return Gentx.read(JSON, written);
  }

  /** These replace any that it had. */
  public static Genesis withGentxs(Genesis genesis, List<Gentx> gentxs) {
    ObjectNode own = Json.object();
    own.putArray(GenutilModule.TXS_KEY).addAll(Lists.transform(gentxs, StakedGenesis::write));
    return genesis.withOther(GenutilModule.NAME, own);
  }

  /** Those that will have the first block's votes, as staking ranks them. */
  public static List<Gentx> seated(Genesis genesis, List<Gentx> gentxs) {
    JsonNode seats = genesis.others().path(StakingModule.NAME).at("/params/max_validators");
    return gentxs.stream()
        .filter(gentx -> gentx.power() > 0)
        .sorted(
            Comparator.comparingLong(Gentx::power)
                .reversed()
                .thenComparing(gentx -> gentx.operator().bytes()))
        .limit(Math.max(0, seats.asInt(StakingModule.VALIDATORS_DEFAULT)))
        .toList();
  }

  /** Changes some parameters of one of the SDK's modules, and keeps the rest. */
  public static Genesis withParams(Genesis genesis, String module, String json) {
    ObjectNode own = genesis.others().deepCopy().withObjectProperty(module);
    if (!(Json.parse("the changes", json) instanceof ObjectNode changes)) {
      throw new BadInput("the changes must be a JSON object");
    }
    own.withObjectProperty("params").setAll(changes);
    return genesis.withOther(module, own);
  }

  /** Whether stake chooses its first validators, so that CometBFT's part need list none. */
  public static boolean isStaked(Genesis genesis) {
    return !genesis.others().path(GenutilModule.NAME).path(GenutilModule.TXS_KEY).isEmpty()
        || !genesis.others().path(StakingModule.NAME).path("validators").isEmpty();
  }
}
