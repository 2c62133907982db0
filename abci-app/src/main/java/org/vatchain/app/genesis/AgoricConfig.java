package org.vatchain.app.genesis;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.io.File;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.app.agoric.AgoricModule;
import org.vatchain.app.agoric.CoreEvals;
import org.vatchain.app.vbank.VbankModule;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.xs.bundler.AgoricStack;

/** One of Agoric's configs for a whole chain: its bootstrap vat, bundles and core proposals. */
public final class AgoricConfig {
  /** The smallest. It is given the proposals that make smart wallets. */
  public static final String DEFAULT = "core";

  private static final Pattern PUBLISHED = Pattern.compile("decentral-(.+)-config\\.json");

  /** Enough for 4,000 wallets. */
  private static final Coins POOL_FUNDS = Coins.of(AgoricModule.IST, BigInteger.TEN.pow(9));

  private final Path file;
  private final JsonNode document;

  private AgoricConfig(Path file) {
    this.file = file;
    document = SwingsetConfig.parse(file);
  }

  /** A file, or else one that Agoric publishes, by a name such as {@code main-vaults}. */
  public static AgoricConfig find(String fileOrName) {
    if (Files.isRegularFile(Path.of(fileOrName))) {
      return new AgoricConfig(Path.of(fileOrName));
    }
    SortedMap<String, Path> published = new TreeMap<>();
    for (File each : requireNonNull(AgoricStack.configs().toFile().listFiles())) {
      Matcher name = PUBLISHED.matcher(each.getName());
      if (name.matches()) {
        published.put(name.group(1), each.toPath());
      }
    }
    if (!published.containsKey(fileOrName)) {
      throw new BadInput(
          "%s is no file, and none of Agoric's configs: %s"
              .formatted(fileOrName, String.join(", ", published.keySet())));
    }
    return new AgoricConfig(published.get(fileOrName));
  }

  /** Whether only Agoric's packages can read this config. */
  public static boolean isOne(JsonNode config) {
    return !config.path("coreProposals").isEmpty()
        || config
            .at("/vats/" + config.path("bootstrap").asText() + "/sourceSpec")
            .asText()
            .startsWith("@agoric/vats/");
  }

  /** IST, and the coins that its proposals make assets of. */
  public Set<String> denoms() {
    Set<String> denoms = new TreeSet<>(document.path("coreProposals").findValuesAsText("denom"));
    denoms.add(AgoricModule.IST);
    return denoms;
  }

  /** Adds the stack, and funds its provision pool unless the genesis does. */
  public Genesis addTo(Genesis genesis) {
    if (genesis.swingset().bootstrap() != null) {
      throw new BadInput(
          "the genesis has a bootstrap vat already, and Agoric's stack needs its own");
    }
    AgoricStack.Converted stack = AgoricStack.convert(file, document, AgoricStack.Target.CHAIN);
    ObjectNode own = Json.object();
    own.putArray(AgoricModule.CORE_EVALS_KEY)
        .addAll(Lists.transform(stack.coreEvals(), code -> CoreEvals.toJson("true", code)));
    boolean funded =
        genesis.accounts().stream().anyMatch(each -> each.address().equals(VbankModule.PROVISION));
    return SwingsetConfig.addAll(
        (funded ? genesis : genesis.withAccount(VbankModule.PROVISION, POOL_FUNDS))
            .withOther(AgoricModule.GENESIS_KEY, own),
        SwingsetConfig.read(file, stack.config(), /* needsBootstrap= */ true),
        /* chainAccess= */ false);
  }
}
