package org.vatchain.app.golden;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ResponseInitChain;

/**
 * A chain that a release ran: what it was sent, what it answered, and the home that it left, with a
 * keyring and a state-sync snapshot of the last block.
 */
public record GoldenChain(
    Home home,
    RequestInitChain genesis,
    ResponseInitChain started,
    List<RequestFinalizeBlock> blocks,
    List<ResponseFinalizeBlock> results) {

  /** Of the key named bob. The others are stored in the clear. */
  public static final String PASSPHRASE = "golden passphrase";

  static final String HOME = "home";

  /** InitChain and each FinalizeBlock: the request and then the response, each behind a length. */
  static final String CALLS = "calls.pb";

  public static GoldenChain unpack(String release, Path directory) throws IOException {
    try (ZipInputStream in = new ZipInputStream(Files.newInputStream(archiveOf(release)))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        Path file = directory.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(in, file);
      }
    }
    InputStream calls = new ByteArrayInputStream(Files.readAllBytes(directory.resolve(CALLS)));
    GoldenChain chain =
        new GoldenChain(
            new Home(directory.resolve(HOME)),
            RequestInitChain.parseDelimitedFrom(calls),
            ResponseInitChain.parseDelimitedFrom(calls),
            new ArrayList<>(),
            new ArrayList<>());
    while (calls.available() > 0) {
      chain.blocks.add(RequestFinalizeBlock.parseDelimitedFrom(calls));
      chain.results.add(ResponseFinalizeBlock.parseDelimitedFrom(calls));
    }
    return chain;
  }

  /** The last block. */
  public long height() {
    return blocks.size();
  }

  public Hash appHash(long height) {
    return new Hash(Bytes.wrap(results.get((int) height - 1).getAppHash().toByteArray()));
  }

  /** The same path serves the tests of every module. */
  static Path archiveOf(String release) {
    return Path.of("../abci-app/src/test/golden", release + ".zip");
  }
}
