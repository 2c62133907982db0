package org.vatchain.node.cometbft;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import org.bouncycastle.math.ec.rfc8032.Ed25519;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;

/** The public half of one of CometBFT's Ed25519 keys: a validator's, or a node's among peers. */
public record CometKey(Bytes publicKey) {
  /** What CometBFT's JSON calls such a key. */
  public static final String TYPE = "tendermint/PubKeyEd25519";

  private static final int ADDRESS_BYTES = 20;

  public CometKey {
    if (publicKey.size() != Ed25519.PUBLIC_KEY_SIZE) {
      throw new BadInput("an Ed25519 public key has 32 bytes, not " + publicKey.size());
    }
  }

  public static CometKey fromBase64(String text) {
    try {
      return new CometKey(Bytes.wrap(Base64.getDecoder().decode(text.strip())));
    } catch (IllegalArgumentException e) {
      throw new BadInput("a validator's key is 32 bytes in base64, not \"" + text + "\"", e);
    }
  }

  /** Makes a key in a file that serves as {@code priv_validator_key.json} or as the node key. */
  static void generate(Path file) {
    byte[] seed = new byte[Ed25519.SECRET_KEY_SIZE];
    new SecureRandom().nextBytes(seed);
    byte[] publicKey = new byte[Ed25519.PUBLIC_KEY_SIZE];
    Ed25519.generatePublicKey(seed, 0, publicKey, 0);
    CometKey key = new CometKey(Bytes.wrap(publicKey));

    ObjectNode json = Json.object().put("address", key.address());
    json.putObject("pub_key").put("type", TYPE).put("value", key.base64());
    json.putObject("priv_key")
        .put("type", "tendermint/PrivKeyEd25519")
        .put("value", Bytes.wrap(seed).concat(key.publicKey).array());
    HomeFiles.createSecret(file, HomeFiles.toJson(json));
  }

  /** Reads the private key's second half, which a node key that CometBFT made has too. */
  @CanIgnoreReturnValue
  static CometKey read(Path file) {
    return new CometKey(Bytes.wrap(pairIn(file)).skip(Ed25519.SECRET_KEY_SIZE));
  }

  static byte[] sign(Path file, byte[] message) {
    byte[] signature = new byte[Ed25519.SIGNATURE_SIZE];
    Ed25519.sign(pairIn(file), 0, message, 0, message.length, signature, 0);
    return signature;
  }

  private static byte[] pairIn(Path file) {
    String pair = HomeFiles.readJson(file, JsonNode.class).at("/priv_key/value").asText();
    if (!pair.matches("[A-Za-z0-9+/]{86}==")) {
      throw new BadInput(file + " holds no Ed25519 key");
    }
    return Base64.getDecoder().decode(pair);
  }

  public static boolean isIn(Path file) {
    try {
      read(file);
      return true;
    } catch (BadInput damaged) {
      return false;
    }
  }

  public String base64() {
    return Base64.getEncoder().encodeToString(publicKey.array());
  }

  /** How blocks name a validator. */
  public String address() {
    return Ascii.toUpperCase(nodeId());
  }

  /** How peers name a node. */
  public String nodeId() {
    return HexFormat.of().formatHex(Hash.of(publicKey.array()).bytes().array(), 0, ADDRESS_BYTES);
  }
}
