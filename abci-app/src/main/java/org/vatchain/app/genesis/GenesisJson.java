package org.vatchain.app.genesis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.app.coins.Coins;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.text.Json;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;

/** The JSON form of a {@link Genesis}. */
final class GenesisJson {
  private GenesisJson() {}

  static Genesis read(JsonNode appState) {
    Fields fields =
        new Fields(
            appState, List.of("authority", "accounts", "params", "bundles", "vats", "bootstrap"));
    List<Genesis.NamedBundle> bundles =
        new ArrayList<>(fields.list("bundles", GenesisJson::bundle));
    List<VatSpec> vats = fields.list("vats", vat -> vat(vat, bundles));
    return new Genesis(
        fields.required("authority", GenesisJson::address),
        fields.list("accounts", GenesisJson::account),
        fields.optional("params", ChainParams.DEFAULT::with).orElse(ChainParams.DEFAULT),
        List.copyOf(bundles),
        vats,
        fields.optional("bootstrap", Fields::text).orElse(null));
  }

  static ObjectNode write(Genesis genesis) {
    ObjectNode json = Json.object().put("authority", genesis.authority().toString());
    ArrayNode accounts = json.putArray("accounts");
    for (Genesis.Account account : genesis.accounts()) {
      accounts
          .addObject()
          .put("address", account.address().toString())
          .put("coins", account.coins().toString());
    }
    json.set("params", genesis.params().toJson());
    json.putArray("vats").addAll(Lists.transform(genesis.vats(), GenesisJson::write));
    json.put("bootstrap", genesis.bootstrap());
    ArrayNode bundles = json.putArray("bundles");
    for (Genesis.NamedBundle bundle : genesis.bundles()) {
      bundles.addObject().put("name", bundle.name()).set("bundle", bundle.json());
    }
    return json;
  }

  private static JsonNode write(VatSpec vat) {
    ObjectNode json = Json.object().put("name", vat.name());
    if (vat.code() instanceof Code.JavaScript code) {
      json.put("bundle", code.bundle());
    } else {
      json.put("java", ((Code.Java) vat.code()).name());
    }
    json.set("parameters", Json.parse("parameters", vat.parametersJson()));
    return json.put("chain_access", vat.chainAccess())
        .put("critical", vat.critical())
        .put("keeps_history", vat.keepsHistory());
  }

  private static Address address(JsonNode node) {
    return Address.parse(Fields.text(node).strip());
  }

  private static Genesis.Account account(JsonNode node) {
    Fields fields = new Fields(node, List.of("address", "coins"));
    return new Genesis.Account(
        fields.required("address", GenesisJson::address),
        fields.optional("coins", coins -> Coins.parse(Fields.text(coins))).orElse(Coins.NONE));
  }

  private static Genesis.NamedBundle bundle(JsonNode node) {
    Fields fields = new Fields(node, List.of("name", "bundle"));
    return new Genesis.NamedBundle(
        fields.required("name", Fields::text), fields.required("bundle", json -> json));
  }

  /** A bundle that is written inside the vat joins {@code bundles}, under the vat's name. */
  private static VatSpec vat(JsonNode node, List<Genesis.NamedBundle> bundles) {
    Fields fields =
        new Fields(
            node,
            List.of(
                "name",
                "bundle",
                "java",
                "parameters",
                "chain_access",
                "critical",
                "keeps_history"));
    String name = fields.required("name", Fields::text);
    Code code;
    if (node.hasNonNull("bundle") == node.hasNonNull("java")) {
      throw new BadInput("a vat has exactly one of bundle and java");
    } else if (node.hasNonNull("java")) {
      code = new Code.Java(fields.required("java", Fields::text));
    } else if (node.get("bundle").isObject()) {
      bundles.add(new Genesis.NamedBundle(name, node.get("bundle")));
      code = new Code.JavaScript(name);
    } else {
      code = new Code.JavaScript(fields.required("bundle", Fields::text));
    }
    return new VatSpec(
        name,
        code,
        fields.optional("parameters", JsonNode::toString).orElse("{}"),
        fields.flag("chain_access", true),
        fields.flag("critical", false),
        fields.flag("keeps_history", true));
  }
}
