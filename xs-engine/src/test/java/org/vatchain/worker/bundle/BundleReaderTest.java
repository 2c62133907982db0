package org.vatchain.worker.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;

class BundleReaderTest {
  private static final String MODULE = "export const n = 1;";
  private static final String MAP =
      """
      {"entry": {"compartment": "c", "module": "./m.js"},
       "compartments": {"c": {"modules": {"./m.js": {"location": "m.js", "sha512": "%s"}}}}}"""
          .formatted(sha512(MODULE));

  @Test
  void keepsOnlyTheThreeFields() throws IOException {
    String clean = json(archive());
    String untidy = "\uFEFF{ \"note\": [1],\r\n" + clean.substring(1).replace("/", "\\/") + "\n";
    assertThat(BundleReader.read(Bytes.of(untidy)))
        .isEqualTo(new Bundle("b1-" + sha512(MAP), Bytes.of(clean)));
  }

  @Test
  void refusesWhatIsNoBundle() throws IOException {
    String good = json(archive());
    assertRefused("", "the bundle is not a JSON object");
    assertRefused(good + "]", "the bundle is not valid JSON");
    assertRefused("[".repeat(100_000), "the bundle is not valid JSON");
    assertRefused(good.replace("}", ",\"moduleFormat\":1}"), "the bundle is not valid JSON");
    assertRefused("{}", "the bundle has no string named moduleFormat");
    assertRefused(
        "{\"moduleFormat\":\"getExport\"}", "the bundle's moduleFormat must be endoZipBase64");
    assertRefused(good.replace("UEsD", "????"), "the bundle's endoZipBase64 is not base64");
    assertRefused(
        " ".repeat(BundleReader.BUNDLE_BYTES_MAX + 1),
        "the bundle has 16777217 bytes, over the limit of 16777216");
  }

  @Test
  void refusesWhatItsHashDoesNotCover() throws IOException {
    assertRefused(
        json(zip(ZipEntry.STORED, "c/m.js", MODULE)), "the bundle has no compartment-map.json");
    assertRefused(
        json(zip(ZipEntry.STORED, "compartment-map.json", MAP + " ", "c/m.js", MODULE)),
        "the bundle's endoZipBase64Sha512 is not the hash of its compartment-map.json");
    assertRefused(
        json(zip(ZipEntry.STORED, "compartment-map.json", MAP)),
        "the bundle lacks the module \"c/m.js\"");
    assertRefused(
        json(zip(ZipEntry.STORED, "compartment-map.json", MAP, "c/m.js", "steal()")),
        "the bundle's module \"c/m.js\" does not match its hash");
    assertRefused(
        json(zip(ZipEntry.STORED, "compartment-map.json", MAP, "c/m.js", MODULE, "\u001b[x", "")),
        "the bundle holds \"?[x\", which its hash does not cover");
  }

  @Test
  void refusesABombWithoutOpeningIt() throws IOException {
    assertRefused(
        json(zip(ZipEntry.DEFLATED, "compartment-map.json", " ".repeat(20_000_000))),
        "the bundle's archive is compressed or encrypted, which vats cannot read");
  }

  @Test
  void aDamagedArchiveIsRefusedOrStillHoldsTheSameFiles() throws IOException {
    byte[] good = archive();
    Random random = new Random(1);
    int refused = 0;
    for (int i = 0; i < 5000; i++) {
      byte[] damaged =
          Arrays.copyOf(good, i % 10 == 0 ? 1 + random.nextInt(good.length) : good.length);
      damaged[random.nextInt(damaged.length)] ^= (byte) (1 + random.nextInt(255));
      try {
        BundleReader.read(Bytes.of(json(damaged)));
        assertThat(StoredZip.read(damaged)).isEqualTo(StoredZip.read(good));
      } catch (BadInput e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(4000);
  }

  private static void assertRefused(String json, String message) {
    assertThatThrownBy(() -> BundleReader.read(Bytes.of(json)))
        .isInstanceOf(BadInput.class)
        .hasMessage(message);
  }

  private static String json(byte[] archive) {
    return "{\"moduleFormat\":\"endoZipBase64\",\"endoZipBase64\":\"%s\",\"endoZipBase64Sha512\":\"%s\"}"
        .formatted(Base64.getEncoder().encodeToString(archive), sha512(MAP));
  }

  private static byte[] archive() throws IOException {
    return zip(ZipEntry.STORED, "compartment-map.json", MAP, "c/m.js", MODULE);
  }

  private static byte[] zip(int method, String... namesAndTexts) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      for (int i = 0; i < namesAndTexts.length; i += 2) {
        byte[] content = namesAndTexts[i + 1].getBytes(UTF_8);
        CRC32 checksum = new CRC32();
        checksum.update(content);
        ZipEntry entry = new ZipEntry(namesAndTexts[i]);
        entry.setMethod(method);
        entry.setSize(content.length);
        entry.setCrc(checksum.getValue());
        zip.putNextEntry(entry);
        zip.write(content);
      }
    }
    return bytes.toByteArray();
  }

  private static String sha512(String text) {
    return Hashing.sha512().hashString(text, UTF_8).toString();
  }
}
