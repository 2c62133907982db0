package org.vatchain.app.fuzz;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.zip.ZipOutputStream;
import org.vatchain.app.testing.Ballast;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.bundle.BundleReader;

/** A bundle, its archive, or its compartment map. A fuzzer cannot forge the layers around each. */
final class BundlesTarget implements Target {
  private static final byte[] MODULE = "export const n = 1;".getBytes(UTF_8);
  private static final byte[] MAP =
      """
      {"entry": {"compartment": "c", "module": "./m.js"},
       "compartments": {"c": {"modules": {"./m.js": {"location": "m.js", "sha512": "%s"}}}}}"""
          .formatted(Hashing.sha512().hashBytes(MODULE))
          .getBytes(UTF_8);

  @Override
  public List<byte[]> seeds() throws IOException {
    return List.of(Target.via(0, json(zip(MAP), MAP)), Target.via(1, zip(MAP)), Target.via(2, MAP));
  }

  @Override
  public void parse(byte[] input) throws IOException {
    byte[] content = Target.contentOf(input);
    byte[] json =
        switch (Target.wayOf(input, 3)) {
          case 0 -> content;
          case 1 -> json(content, MAP);
          default -> json(zip(content), content);
        };
    Bundle bundle = BundleReader.read(Bytes.wrap(json));
    checkState(BundleReader.read(bundle.json()).equals(bundle));
  }

  private static byte[] json(byte[] archive, byte[] map) {
    return Json.object()
        .put("moduleFormat", "endoZipBase64")
        .put("endoZipBase64", archive)
        .put("endoZipBase64Sha512", Hashing.sha512().hashBytes(map).toString())
        .toString()
        .getBytes(UTF_8);
  }

  private static byte[] zip(byte[] map) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      Ballast.addStored(zip, "compartment-map.json", map);
      Ballast.addStored(zip, "c/m.js", MODULE);
    }
    return bytes.toByteArray();
  }
}
