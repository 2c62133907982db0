package org.vatchain.app.golden;

import com.google.common.collect.Streams;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.vatchain.app.config.Home;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ResponseInitChain;
import org.vatchain.proto.v1.MsgCall;

/**
 * A chain that a release ran: what it was sent, what it answered, and the home that it left, with a
 * keyring and a state-sync snapshot of the last block.
 */
public record GoldenChain(
    Home home,
    ByteString missingChunk,
    RequestInitChain genesis,
    ResponseInitChain started,
    List<RequestFinalizeBlock> blocks,
    List<ResponseFinalizeBlock> results) {

  /** Of the key named bob. The others are stored in the clear. */
  public static final String PASSPHRASE = "golden passphrase";

  static final String HOME = "home";
  static final String MISSING_CHUNK = "missing-chunk";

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
            ByteString.copyFrom(Files.readAllBytes(directory.resolve(MISSING_CHUNK))),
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

  /** The transaction of the last call to a method, from this sender. */
  ByteString callOf(PrivateKey sender, String vat, String method) {
    return Streams.findLast(
            transactions()
                .filter(
                    tx ->
                        tx.payer().equals(sender.address())
                            && tx.messages().get(0).message() instanceof MsgCall call
                            && call.getVat().equals(vat)
                            && call.getMethod().equals(method)))
        .orElseThrow()
        .raw()
        .toByteString();
  }

  /** The first message of a kind. */
  <M extends Message> M sent(Class<M> type) {
    return transactions()
        .flatMap(Transaction.Decoded::allMessages)
        .map(Transaction.Signed::message)
        .filter(type::isInstance)
        .map(type::cast)
        .findFirst()
        .orElseThrow();
  }

  Stream<Transaction.Decoded> transactions() {
    return blocks.stream()
        .flatMap(block -> block.getTxsList().stream())
        .map(TestChain.RULES::decode)
        .filter(Transaction.Decoded.class::isInstance)
        .map(Transaction.Decoded.class::cast);
  }

  /** The same path serves the tests of every module. */
  static Path archiveOf(String release) {
    return Path.of("../abci-app/src/test/golden", release + ".zip");
  }
}
