package org.vatchain.app.genesis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.vatchain.app.agoric.AgoricModule;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.release.Release;
import org.vatchain.app.swingset.SwingsetGenesis;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.GenesisAccount;

/**
 * The {@code app_state} of genesis.json, as the commands that edit it see it. The validators are
 * CometBFT's own, beside it.
 *
 * @param others the keys of modules that no command edits, as they were written
 */
public record Genesis(
    Address authority, List<GenesisAccount> accounts, SwingsetGenesis swingset, ObjectNode others) {
  public Genesis {
    GenesisAccount.checked(accounts);
  }

  /** A chain with the default parameters, and no accounts or vats. */
  public static Genesis of(Address authority) {
    return new Genesis(authority, List.of(), SwingsetGenesis.EMPTY, Json.object());
  }

  /** Reads and checks the {@code app_state} of a genesis.json. */
  public static Genesis read(Path genesisJson) {
    JsonNode document = TextFiles.readJson(genesisJson);
    return Fields.within(genesisJson.toString(), () -> fromJson(document.path("app_state")));
  }

  /** From here on, this process writes and reads addresses as that chain does. */
  public static Genesis fromJson(JsonNode appState) {
    return Fields.within(
        "app_state", () -> read(Release.CURRENT.describe().genesisFields(appState)));
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object().put(Authority.GENESIS_KEY, authority.toString());
    json.putArray(GenesisAccount.KEY).addAll(Lists.transform(accounts, GenesisAccount::toJson));
    swingset.writeTo(json);
    return json.setAll(others);
  }

  public Naming naming() {
    return Naming.read(new Fields(others, ImmutableList.copyOf(others.fieldNames())));
  }

  /** Gives a new chain a prefix and a coin, which replaces the one that it had everywhere. */
  public Genesis withNaming(Naming naming) {
    String former = naming().denom();
    ObjectNode named = others.deepCopy();
    naming.writeTo(named);
    naming.adopt();
    UnaryOperator<Coins> renamed =
        coins ->
            coins
                .minus(Coins.of(former, coins.amountOf(former)))
                .plus(Coins.of(naming.denom(), coins.amountOf(former)));
    String fee = renamed.apply(Coins.parse(params().actionFee())).toString();
    return new Genesis(
            authority,
            accounts.stream()
                .map(each -> new GenesisAccount(each.address(), renamed.apply(each.coins())))
                .toList(),
            swingset,
            named)
        .withParams(params().with(Json.object().put("action_fee", fee)));
  }

  public SwingsetParams params() {
    return swingset.params();
  }

  public List<VatSpec> vats() {
    return swingset.vats();
  }

  public boolean hasAgoricStack() {
    return others.hasNonNull(AgoricModule.GENESIS_KEY);
  }

  public Genesis withAuthority(Address changed) {
    return new Genesis(changed, accounts, swingset, others);
  }

  public Genesis withAccount(Address address, Coins coins) {
    return new Genesis(
        authority, append(accounts, new GenesisAccount(address, coins)), swingset, others);
  }

  /** Gives every account these coins too. */
  public Genesis withMoreForAll(Coins more) {
    List<GenesisAccount> richer =
        accounts.stream()
            .map(each -> new GenesisAccount(each.address(), each.coins().plus(more)))
            .toList();
    return new Genesis(authority, richer, swingset, others);
  }

  public Genesis withOther(String key, JsonNode value) {
    return new Genesis(authority, accounts, swingset, others.deepCopy().set(key, value));
  }

  public Genesis withParams(SwingsetParams changed) {
    return with(new SwingsetGenesis(changed, swingset.bundles(), vats(), swingset.bootstrap()));
  }

  public Genesis withBundle(String name, JsonNode bundle) {
    List<SwingsetGenesis.NamedBundle> bundles =
        append(swingset.bundles(), new SwingsetGenesis.NamedBundle(name, bundle));
    return with(new SwingsetGenesis(params(), bundles, vats(), swingset.bootstrap()));
  }

  /** Adds a vat. One in JavaScript names a bundle that was added before. */
  public Genesis withVat(VatSpec vat) {
    return with(
        new SwingsetGenesis(
            params(), swingset.bundles(), append(vats(), vat), swingset.bootstrap()));
  }

  public Genesis withoutVats() {
    return with(new SwingsetGenesis(params(), List.of(), List.of(), null));
  }

  public Genesis withBootstrap(String vat) {
    return with(new SwingsetGenesis(params(), swingset.bundles(), vats(), vat));
  }

  private Genesis with(SwingsetGenesis changed) {
    return new Genesis(authority, accounts, changed, others);
  }

  private static Genesis read(Fields appState) {
    Naming.read(appState).adopt();
    ObjectNode others = Json.object();
    appState.copyTo(others);
    others.remove(SwingsetGenesis.KEYS).remove(List.of(Authority.GENESIS_KEY, GenesisAccount.KEY));
    return new Genesis(
        appState.required(Authority.GENESIS_KEY, Fields::address),
        GenesisAccount.readAll(appState),
        SwingsetGenesis.read(appState),
        others);
  }

  private static <T> List<T> append(List<T> items, T item) {
    return ImmutableList.<T>builder().addAll(items).add(item).build();
  }
}
