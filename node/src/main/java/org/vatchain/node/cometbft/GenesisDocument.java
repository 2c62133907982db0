package org.vatchain.node.cometbft;

import static org.vatchain.cosmos.light.Voters.TOTAL_POWER_MAX;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.GenesisKeys;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.release.Version;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.light.Trusted;
import org.vatchain.cosmos.light.Voter;
import org.vatchain.cosmos.light.Voters;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.cosmos.sdk.BlockTime;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.authority.Validators;
import org.vatchain.modules.genutil.Gentx;
import org.vatchain.modules.gov.GovModule;

/** A whole {@code genesis.json}: CometBFT's fields, around the application's {@link Genesis}. */
public final class GenesisDocument {
  private static final Pattern CHAIN_ID = Pattern.compile("[A-Za-z0-9_.-]{1,50}");

  private static final Pattern UTC_TIME =
      Pattern.compile("[0-9]{4}-[0-9-]{5}T[0-9:]{8}(\\.[0-9]+)?Z");

  /** No key has this address. It stands in a new genesis until someone is named. */
  public static final Address NO_AUTHORITY = Address.ofModule("nobody");

  /** A validator of the first block. */
  public record Validator(CometKey key, long power, String name) {}

  private final ObjectNode json;

  private GenesisDocument(ObjectNode json) {
    this.json = json;
  }

  /** A chain that begins now, and has no validators yet. */
  public static GenesisDocument create(String chainId, Genesis appState) {
    ObjectNode json =
        Json.object()
            .put("genesis_time", Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
            .put("chain_id", chainId)
            .put("initial_height", "1");
    json.set("consensus_params", Json.parse("consensus_params", ConsensusParams.DEFAULTS));
    json.withObject("/consensus_params/version").put("app", Long.toString(Version.APP));
    json.putArray("validators");
    json.put("app_hash", "").set("app_state", appState.toJson());
    GenesisDocument document = new GenesisDocument(json);
    document.check();
    return document;
  }

  @CanIgnoreReturnValue
  public static GenesisDocument read(Path file) {
    return parse(file.toString(), TextFiles.read(file));
  }

  /** Reads and checks a document. An error begins with {@code source}. */
  public static GenesisDocument parse(String source, String text) {
    if (!(Json.parse(source, text) instanceof ObjectNode json)) {
      throw new BadInput(source + " must hold a JSON object");
    }
    GenesisKeys.check(source, json);
    GenesisDocument document = new GenesisDocument(json);
    try {
      document.check();
    } catch (BadInput e) {
      throw new BadInput(source + ": " + e.getMessage(), e);
    }
    return document;
  }

  /** The prefix alone, unless the file is damaged, which is for other commands to say. */
  public static Optional<String> prefixIn(Path file) {
    try {
      JsonNode appState = Json.parse(file.toString(), TextFiles.read(file)).path("app_state");
      Fields fields = new Fields(appState, ImmutableList.copyOf(appState.fieldNames()));
      return Optional.of(Naming.read(fields).prefix());
    } catch (BadInput damaged) {
      return Optional.empty();
    }
  }

  /** The genesis of a chain that would go on from a block. It has no validators yet. */
  public GenesisDocument goingOnFrom(BlockTime block, ObjectNode appState) {
    ObjectNode next =
        json.deepCopy()
            .put("genesis_time", Instant.ofEpochMilli(block.timeMillis()).toString())
            .put("initial_height", Long.toString(block.height() + 1));
    next.withObject("/consensus_params/version").put("app", Long.toString(Version.APP));
    next.putArray("validators");
    return new GenesisDocument(next.set("app_state", appState));
  }

  @Override
  public String toString() {
    return HomeFiles.toJson(json);
  }

  public void write(Path file) {
    HomeFiles.write(file, toString());
  }

  public String chainId() {
    return json.path("chain_id").asText();
  }

  /** That of the release which wrote it, or 0 if it does not say. */
  public long appVersion() {
    return json.at("/consensus_params/version/app").asLong();
  }

  public long initialHeight() {
    return Math.max(1, json.path("initial_height").asLong());
  }

  public Genesis appState() {
    return Genesis.fromJson(json.path("app_state"));
  }

  public List<Validator> validators() {
    return json.path("validators").valueStream().map(GenesisDocument::validator).toList();
  }

  /** What a light client that believes this file begins from, if it names any validator. */
  public Optional<Trusted> trusted() {
    List<Voter> voters =
        Lists.transform(
            validators(),
            one -> new Voter(ByteString.copyFrom(one.key().publicKey().array()), one.power()));
    Instant time = Instant.parse(json.path("genesis_time").asText());
    return voters.isEmpty()
        ? Optional.empty()
        : Optional.of(Trusted.genesis(chainId(), initialHeight(), time, Voters.sorted(voters)));
  }

  /** Refuses a genesis that could make no block. */
  public void requireValidators() {
    if (validators().isEmpty() && !StakedGenesis.isStaked(appState())) {
      throw new BadInput("the genesis has no validator; add one with: vatd genesis add-validator");
    }
  }

  /**
   * Refuses a genesis whose blocks would have no room for their votes, or whose chain nobody could
   * ever govern. A chain that has blocks already is not held to this.
   */
  public void requireFitToLaunch() {
    long blockBytes = json.at("/consensus_params/block/max_bytes").asLong();
    Validators.requireRoomInGenesis(
        validators().size(), Optional.of(blockBytes).filter(bytes -> bytes > 0));
    if (appState().authority().equals(NO_AUTHORITY)) {
      throw new BadInput(
          "the genesis names no authority, so nobody could govern its chain; name one with: vatd"
              + " genesis set-authority ACCOUNT");
    }
  }

  public GenesisDocument withAppState(Genesis appState) {
    return new GenesisDocument(json.deepCopy().set("app_state", appState.toJson()));
  }

  public GenesisDocument withValidator(Validator validator) {
    GenesisDocument changed = new GenesisDocument(json.deepCopy());
    ObjectNode added = changed.json.withArrayProperty("validators").addObject();
    added.put("address", validator.key().address());
    added.putObject("pub_key").put("type", CometKey.TYPE).put("value", validator.key().base64());
    added.put("power", Long.toString(validator.power())).put("name", validator.name());
    changed.checkValidators();
    return changed;
  }

  /**
   * Lets these choose the validators. Those that they seat are also listed in CometBFT's part,
   * where a light client looks for them. If no authority was named, it becomes gov.
   */
  public GenesisDocument withGentxs(List<Gentx> gentxs) {
    Genesis staked = StakedGenesis.withGentxs(appState(), gentxs);
    GenesisDocument changed =
        withAppState(
            staked.authority().equals(NO_AUTHORITY)
                ? staked.withAuthority(GovModule.ACCOUNT)
                : staked);
    changed.json.putArray("validators");
    for (Gentx seated : StakedGenesis.seated(staked, gentxs)) {
      CometKey key = new CometKey(ConsensusKey.fromAny(seated.message().getPubkey()).bytes());
      changed =
          changed.withValidator(
              new Validator(key, seated.power(), seated.message().getDescription().getMoniker()));
    }
    return changed;
  }

  private void check() {
    if (!CHAIN_ID.matcher(chainId()).matches()) {
      throw new BadInput(
          "a chain id is 1 to 50 letters, digits, _, . or -, not " + Text.quote(chainId()));
    }
    if (appVersion() > Version.APP) {
      throw new BadInput(
          "it is for app version %s, and this vatd runs %s".formatted(appVersion(), Version.APP));
    }
    checkTime(json.path("genesis_time").asText());
    ConsensusParams.check(json);
    checkValidators();
    appState();
  }

  /** Without a time, each CometBFT would take its own clock's, and no two would agree. */
  private static void checkTime(String time) {
    String rule =
        "genesis_time is written like 2030-01-31T12:00:00Z, in UTC and with seconds, not "
            + Text.quote(time);
    Instant meant;
    try {
      meant =
          OffsetDateTime.parse(time.strip().replaceFirst(" ", "T").replace(" ", "")).toInstant();
    } catch (DateTimeParseException e) {
      throw new BadInput(rule, e);
    }
    if (!UTC_TIME.matcher(time).matches()) {
      throw new BadInput(rule + "; write " + meant);
    }
  }

  private void checkValidators() {
    Set<CometKey> seen = new HashSet<>();
    long total = 0;
    for (Validator validator : validators()) {
      if (!seen.add(validator.key())) {
        throw new BadInput("validator " + validator.key().base64() + " is listed twice");
      }
      total = LongMath.saturatedAdd(total, validator.power());
    }
    if (total > TOTAL_POWER_MAX) {
      throw new BadInput("the validators' total power is over " + TOTAL_POWER_MAX);
    }
  }

  private static Validator validator(JsonNode json) {
    CometKey key = CometKey.fromBase64(json.at("/pub_key/value").asText());
    JsonNode power = json.path("power");
    if (!power.isTextual() || power.asLong() <= 0) {
      throw new BadInput("a validator's power is a positive number in quotes, not " + power);
    }
    if (!Ascii.equalsIgnoreCase(json.path("address").asText(key.address()), key.address())) {
      throw new BadInput("the address of validator " + key.base64() + " is " + key.address());
    }
    return new Validator(key, power.asLong(), json.path("name").asText());
  }
}
