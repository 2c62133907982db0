package org.vatchain.app.genesis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.coins.Coins;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.text.Json;
import org.vatchain.app.text.Text;
import org.vatchain.app.text.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.bundle.BundleReader;
import org.vatchain.worker.protocol.VatId;

/**
 * The {@code app_state} of genesis.json. The validators are CometBFT's own, beside it.
 *
 * @param authority governs the chain, and owns the vats listed here
 * @param accounts numbered from 0, in this order
 * @param bundles installed under their names, by which vats and vatAdmin know them
 * @param bootstrap the vat whose {@code bootstrap(vats, devices)} is called
 */
public record Genesis(
    Address authority,
    List<Account> accounts,
    ChainParams params,
    List<NamedBundle> bundles,
    List<VatSpec> vats,
    @Nullable String bootstrap) {

  /** An account and its balance. */
  public record Account(Address address, Coins coins) {}

  /** An {@code endoZipBase64} bundle, as its JSON object. */
  public record NamedBundle(String name, JsonNode json) {}

  public Genesis {
    requireDistinct("account", accounts, Account::address);
    requireDistinct("bundle", bundles, NamedBundle::name);
    requireDistinct("vat", vats, VatSpec::name);
    for (VatSpec vat : vats) {
      if (vat.code() instanceof Code.JavaScript code
          && bundles.stream().noneMatch(bundle -> bundle.name().equals(code.bundle()))) {
        throw new BadInput(
            "vat " + vat.name() + " wants bundle " + Text.quote(code.bundle()) + ", not listed");
      } else if (VatId.parse(vat.name()).isPresent()) {
        throw new BadInput("a vat cannot be named " + vat.name() + ", which reads as a vat's id");
      } else if (!Json.parse("parameters of " + vat.name(), vat.parametersJson()).isObject()) {
        throw new BadInput("the parameters of vat " + vat.name() + " must be a JSON object");
      }
    }
    if (bootstrap != null && !Lists.transform(vats, VatSpec::name).contains(bootstrap)) {
      throw new BadInput("the bootstrap vat " + Text.quote(bootstrap) + " is not listed");
    }
    Fields.within(
        "the total supply",
        () -> accounts.stream().map(Account::coins).reduce(Coins.NONE, Coins::plus));
  }

  /** A chain with the default parameters, and no accounts or vats. */
  public static Genesis of(Address authority) {
    return new Genesis(authority, List.of(), ChainParams.DEFAULT, List.of(), List.of(), null);
  }

  /** Reads and checks the {@code app_state} of a genesis.json. */
  public static Genesis read(Path genesisJson) {
    JsonNode document = Json.parse(genesisJson.toString(), TextFiles.read(genesisJson));
    return Fields.within(genesisJson.toString(), () -> fromJson(document.path("app_state")));
  }

  /** Reads an {@code app_state}. Only {@link #toAction} looks inside its bundles. */
  public static Genesis fromJson(JsonNode appState) {
    return Fields.within("app_state", () -> GenesisJson.read(appState));
  }

  public ObjectNode toJson() {
    return GenesisJson.write(this);
  }

  /** What the kernel starts from. This checks every bundle. */
  public Action.Genesis toAction() {
    return new Action.Genesis(
        params.kernel(), bundles.stream().map(Genesis::check).toList(), vats, bootstrap);
  }

  public Genesis withAccount(Address address, Coins coins) {
    Account added = new Account(address, coins);
    return new Genesis(authority, append(accounts, added), params, bundles, vats, bootstrap);
  }

  public Genesis withParams(ChainParams changed) {
    return new Genesis(authority, accounts, changed, bundles, vats, bootstrap);
  }

  public Genesis withBundle(String name, JsonNode bundle) {
    NamedBundle added = new NamedBundle(name, bundle);
    return new Genesis(authority, accounts, params, append(bundles, added), vats, bootstrap);
  }

  /** Adds a vat. One in JavaScript names a bundle that was added before. */
  public Genesis withVat(VatSpec vat) {
    return new Genesis(authority, accounts, params, bundles, append(vats, vat), bootstrap);
  }

  public Genesis withoutVats() {
    return new Genesis(authority, accounts, params, List.of(), List.of(), null);
  }

  public Genesis withAuthority(Address changed) {
    return new Genesis(changed, accounts, params, bundles, vats, bootstrap);
  }

  public Genesis withBootstrap(String vat) {
    return new Genesis(authority, accounts, params, bundles, vats, vat);
  }

  private static Action.NamedBundle check(NamedBundle bundle) {
    return Fields.within(
        "bundle " + Text.quote(bundle.name()),
        () ->
            new Action.NamedBundle(
                bundle.name(), BundleReader.read(Bytes.of(bundle.json().toString()))));
  }

  private static <T> List<T> append(List<T> items, T item) {
    return ImmutableList.<T>builder().addAll(items).add(item).build();
  }

  private static <T> void requireDistinct(String kind, List<T> items, Function<T, Object> name) {
    Set<Object> seen = new HashSet<>();
    for (T item : items) {
      if (!seen.add(name.apply(item))) {
        throw new BadInput(kind + " " + name.apply(item) + " is listed twice");
      }
    }
  }
}
