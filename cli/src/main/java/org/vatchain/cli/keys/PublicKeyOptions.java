package org.vatchain.cli.keys;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Any;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.HomeOption;
import org.vatchain.cosmos.crypto.AccountKey;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.crypto.PublicKey;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.tx.SdkJson;
import org.vatchain.modules.auth.SignatureCheck;
import picocli.CommandLine.Option;

/** The options that add a key whose private half is elsewhere. */
final class PublicKeyOptions {
  @Option(names = "--pubkey", paramLabel = "JSON", description = "Keep another's public key.")
  private @Nullable String json;

  @Option(
      names = "--multisig",
      paramLabel = "KEY",
      split = ",",
      description = "Make an account that these keys share.")
  private List<String> members = new ArrayList<>();

  @Option(
      names = "--multisig-threshold",
      paramLabel = "K",
      description = "How many of them must sign.")
  private @Nullable Integer threshold;

  @Option(names = "--nosort", description = "Keep their order, which the address depends on.")
  private boolean keepsOrder;

  static JsonNode toJson(AccountKey key) {
    return new SdkJson(List.of()).write(key.toAny());
  }

  Optional<AccountKey> key(HomeOption home) {
    if (members.isEmpty() != (threshold == null) || (json != null && threshold != null)) {
      throw new BadInput("give --multisig with --multisig-threshold, or else --pubkey");
    } else if (json != null) {
      JsonNode given = Json.parse("--pubkey", json);
      return Optional.of(
          AccountKey.of(new SdkJson(List.of()).read(given, Any.getDefaultInstance())));
    }
    return Optional.ofNullable(threshold).map(needed -> multisig(needed, home));
  }

  private MultisigKey multisig(int needed, HomeOption home) {
    if (members.size() > SignatureCheck.SIGNATURES_MAX) {
      throw new BadInput("a multisig has at most " + SignatureCheck.SIGNATURES_MAX + " keys");
    }
    List<PublicKey> keys = new ArrayList<>();
    for (String name : members) {
      if (!(home.publicKey(name) instanceof PublicKey single)) {
        throw new BadInput(name + " is a multisig, and cannot be a member of another");
      }
      keys.add(single);
    }
    Fields.requireDistinct("the key of", keys, PublicKey::address);
    if (!keepsOrder) {
      keys.sort(Comparator.comparing(key -> key.address().bytes()));
    }
    return new MultisigKey(needed, keys);
  }
}
