package org.vatchain.worker.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;

/** Checks a bundle. It runs in consensus, so no error quotes a library or the JDK. */
public final class BundleReader {
  public static final int BUNDLE_BYTES_MAX = 16 << 20;

  private static final String FORMAT = "endoZipBase64";
  private static final String HASH_FIELD = "endoZipBase64Sha512";
  private static final String MAP_FILE = "compartment-map.json";

  /** Real bundles have thousands. Millions would make a tree many times the bundle's size. */
  private static final int VALUES_MAX = 500_000;

  private static final CharMatcher BEFORE_A_VALUE = CharMatcher.anyOf("[{,");

  private BundleReader() {}

  /**
   * Returns the bundle that {@code json} holds, reduced to its three fields.
   *
   * @throws BadInput unless the bundle's hash covers every file in it
   */
  public static Bundle read(Bytes json) {
    if (json.size() > BUNDLE_BYTES_MAX) {
      throw new BadInput(
          "the bundle has " + json.size() + " bytes, over the limit of " + BUNDLE_BYTES_MAX);
    }
    JsonNode bundle = parse(ByteBuffer.wrap(json.array()), "the bundle");
    if (!text(bundle, "moduleFormat").equals(FORMAT)) {
      throw new BadInput("the bundle's moduleFormat must be " + FORMAT);
    }
    byte[] archive = decode(text(bundle, FORMAT));
    Map<String, ByteBuffer> files = StoredZip.read(archive);
    ByteBuffer map = files.remove(MAP_FILE);
    if (map == null) {
      throw new BadInput("the bundle has no " + MAP_FILE);
    }
    String hash = sha512(map);
    if (!hash.equals(text(bundle, HASH_FIELD))) {
      throw new BadInput("the bundle's " + HASH_FIELD + " is not the hash of its " + MAP_FILE);
    }
    checkModules(parse(map, "the bundle's " + MAP_FILE), files);
    return new Bundle(
        "b1-" + hash,
        Bytes.of(
            "{\"moduleFormat\":\"%s\",\"%s\":\"%s\",\"%s\":\"%s\"}"
                .formatted(
                    FORMAT,
                    FORMAT,
                    Base64.getEncoder().encodeToString(archive),
                    HASH_FIELD,
                    hash)));
  }

  private static void checkModules(JsonNode map, Map<String, ByteBuffer> files) {
    JsonNode compartments = map.path("compartments");
    if (!compartments.has(map.path("entry").path("compartment").asText())) {
      throw new BadInput("the bundle's " + MAP_FILE + " names no entry compartment");
    }
    Map<String, String> hashes = new LinkedHashMap<>();
    files.forEach((name, content) -> hashes.put(name, sha512(content)));
    for (Map.Entry<String, JsonNode> compartment : compartments.properties()) {
      for (JsonNode module : compartment.getValue().path("modules")) {
        if (module.has("location")) {
          String name = compartment.getKey() + "/" + module.path("location").textValue();
          String hash = hashes.get(name);
          if (hash == null) {
            throw new BadInput("the bundle lacks the module " + quote(name));
          }
          if (!hash.equals(module.path("sha512").textValue())) {
            throw new BadInput("the bundle's module " + quote(name) + " does not match its hash");
          }
          files.remove(name);
        }
      }
    }
    if (!files.isEmpty()) {
      String name = files.keySet().iterator().next();
      throw new BadInput("the bundle holds " + quote(name) + ", which its hash does not cover");
    }
  }

  private static JsonNode parse(ByteBuffer json, String what) {
    String text = new String(json.array(), json.arrayOffset(), json.remaining(), UTF_8);
    if (BEFORE_A_VALUE.countIn(text) > VALUES_MAX) {
      throw new BadInput(what + " holds over " + VALUES_MAX + " values");
    }
    JsonNode node;
    try {
      node = Json.parse(what, CharMatcher.is('\uFEFF').trimLeadingFrom(text));
    } catch (BadInput e) {
      throw new BadInput(what + " is not valid JSON", e);
    }
    if (!node.isObject()) {
      throw new BadInput(what + " is not a JSON object");
    }
    return node;
  }

  private static String text(JsonNode bundle, String field) {
    if (!bundle.path(field).isTextual()) {
      throw new BadInput("the bundle has no string named " + field);
    }
    return bundle.path(field).textValue();
  }

  private static byte[] decode(String base64) {
    try {
      return Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException e) {
      throw new BadInput("the bundle's " + FORMAT + " is not base64");
    }
  }

  private static String sha512(ByteBuffer content) {
    return Hashing.sha512().hashBytes(content.duplicate()).toString();
  }

  private static String quote(String name) {
    String printable = CharMatcher.inRange(' ', '~').negate().replaceFrom(name, '?');
    return '"' + Text.shorten(printable, 200) + '"';
  }
}
