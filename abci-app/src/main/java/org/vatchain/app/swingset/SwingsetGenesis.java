package org.vatchain.app.swingset;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.bundle.BundleReader;

/**
 * The swingset module's part of a genesis.
 *
 * @param bundles installed under their names, by which vats and vatAdmin know them
 * @param vats the authority owns them
 * @param bootstrap the vat whose {@code bootstrap(vats, devices)} is called
 */
public record SwingsetGenesis(
    SwingsetParams params,
    List<NamedBundle> bundles,
    List<VatSpec> vats,
    @Nullable String bootstrap) {

  public static final SwingsetGenesis EMPTY =
      new SwingsetGenesis(SwingsetParams.DEFAULT, List.of(), List.of(), null);

  public static final ImmutableList<String> KEYS =
      ImmutableList.of("params", "bundles", "vats", "bootstrap");

  /** An {@code endoZipBase64} bundle, as its JSON object. */
  public record NamedBundle(String name, JsonNode json) {}

  public SwingsetGenesis {
    Fields.requireDistinct("bundle", bundles, NamedBundle::name);
    Fields.requireDistinct("vat", vats, VatSpec::name);
    for (VatSpec vat : vats) {
      VatSpec.checkName(vat.name());
      if (vat.code() instanceof Code.JavaScript code
          && bundles.stream().noneMatch(bundle -> bundle.name().equals(code.bundle()))) {
        throw new BadInput(
            "vat " + vat.name() + " wants bundle " + Text.quote(code.bundle()) + ", not listed");
      } else if (!Json.parse("parameters of " + vat.name(), vat.parametersJson()).isObject()) {
        throw new BadInput("the parameters of vat " + vat.name() + " must be a JSON object");
      }
    }
    if (bootstrap != null && !Lists.transform(vats, VatSpec::name).contains(bootstrap)) {
      throw new BadInput("the bootstrap vat " + Text.quote(bootstrap) + " is not listed");
    }
  }

  /** Only {@link #toAction} looks inside the bundles. */
  public static SwingsetGenesis read(Fields appState) {
    List<NamedBundle> bundles =
        new ArrayList<>(appState.list("bundles", SwingsetGenesis::readBundle));
    SwingsetParams defaults = SwingsetParams.defaultsIn(Naming.read(appState).denom());
    List<VatSpec> vats = appState.list("vats", vat -> readVat(vat, bundles));
    return new SwingsetGenesis(
        appState.optional("params", defaults::with).orElse(defaults),
        List.copyOf(bundles),
        vats,
        appState.optional("bootstrap", Fields::text).orElse(null));
  }

  public void writeTo(ObjectNode appState) {
    appState.set("params", params.toJson());
    appState.putArray("vats").addAll(Lists.transform(vats, SwingsetGenesis::writeVat));
    appState.put("bootstrap", bootstrap);
    ArrayNode written = appState.putArray("bundles");
    bundles.forEach(
        bundle -> written.addObject().put("name", bundle.name()).set("bundle", bundle.json()));
  }

  /** What the kernel starts from. This checks every bundle. */
  public Action.Genesis toAction() {
    return new Action.Genesis(
        params.kernel(), bundles.stream().map(SwingsetGenesis::check).toList(), vats, bootstrap);
  }

  private static Action.NamedBundle check(NamedBundle bundle) {
    return Fields.within(
        "bundle " + Text.quote(bundle.name()),
        () ->
            new Action.NamedBundle(
                bundle.name(), BundleReader.read(Bytes.of(bundle.json().toString()))));
  }

  private static NamedBundle readBundle(JsonNode node) {
    Fields fields = new Fields(node, List.of("name", "bundle"));
    return new NamedBundle(
        fields.required("name", Fields::text), fields.required("bundle", json -> json));
  }

  /** A bundle that is written inside the vat joins {@code bundles}, under the vat's name. */
  private static VatSpec readVat(JsonNode node, List<NamedBundle> bundles) {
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
    String name = VatSpec.checkName(fields.required("name", Fields::text));
    Code code;
    if (node.hasNonNull("bundle") == node.hasNonNull("java")) {
      throw new BadInput("a vat has exactly one of bundle and java");
    } else if (node.hasNonNull("java")) {
      code = new Code.Java(fields.required("java", Fields::text));
    } else if (node.get("bundle").isObject()) {
      bundles.add(new NamedBundle(name, node.get("bundle")));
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

  private static JsonNode writeVat(VatSpec vat) {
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
}
