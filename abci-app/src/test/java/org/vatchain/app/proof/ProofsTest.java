package org.vatchain.app.proof;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.release.Release;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.proof.Proofs;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.abci.ResponseQuery;
import org.vatchain.proto.comet.ProofOps;
import org.vatchain.proto.ics23.CommitmentProof;
import org.vatchain.worker.protocol.VatId;

/** Puts a node's proofs, true and altered, to our verifier and to the ICS-23 project's. */
class ProofsTest {
  /** That a key has a value, or none if it is empty. */
  private record Claim(
      ByteString appHash, String store, ByteString key, ByteString value, ProofOps ops) {
    Claim with(ProofOps other) {
      return new Claim(appHash, store, key, value, other);
    }

    CommitmentProof inStore() throws IOException {
      return CommitmentProof.parseFrom(ops.getOps(0).getData());
    }

    Claim with(CommitmentProof.Builder inStore) {
      return with(
          ops.toBuilder()
              .setOps(0, ops.getOps(0).toBuilder().setData(inStore.build().toByteString()))
              .build());
    }
  }

  @TempDir Path directory;

  @Test
  void bothVerifiersAcceptTrueProofsAndRejectAlteredOnes() throws Exception {
    List<Claim> honest = new ArrayList<>();
    try (TestChain chain = TestChain.start(directory.resolve("home"))) {
      List<ByteString> appHashes = new ArrayList<>();
      for (int i = 0; i < 4; i++) {
        Message[] sends =
            IntStream.range(i * 10, i * 10 + 10)
                .mapToObj(n -> TestChain.send(TestChain.ALICE, address(n), "1ubld"))
                .toArray(Message[]::new);
        appHashes.add(chain.block(chain.sign(TestChain.ALICE, sends)).getAppHash());
      }
      for (int i = 0; i < 4; i++) {
        for (int n = 0; n < 40; n++) {
          honest.add(
              claim(
                  chain,
                  appHashes,
                  i,
                  Bank.STORE,
                  Bank.balancesOf(address(n)).key(Bytes.of("ubld"))));
          honest.add(
              claim(
                  chain, appHashes, i, Mirror.STORE, Mirror.VATS.key(Mirror.id(new VatId(n + 1)))));
        }
        for (StoreKey store : Release.CURRENT.stores().keys()) {
          honest.add(claim(chain, appHashes, i, store, Bytes.of("format")));
          honest.add(claim(chain, appHashes, i, store, Bytes.of("absent" + i)));
        }
      }
    }
    assertThat(
            honest.stream()
                .filter(
                    claim ->
                        claim.store().equals("bank") && claim.value().toStringUtf8().equals("1")))
        .hasSize(100);
    assertThat(honest)
        .anyMatch(
            claim ->
                claim.key().startsWith(ByteString.copyFromUtf8("vat/"))
                    && !claim.value().isEmpty());
    List<Claim> altered = new ArrayList<>();
    for (Claim claim : honest) {
      altered.addAll(alterations(claim, honest));
    }

    assertThat(honest).allMatch(ProofsTest::holds);
    assertThat(altered).noneMatch(ProofsTest::holds);
    assertThat(askGo(honest)).hasSameSizeAs(honest).containsOnly("true");
    assertThat(askGo(altered)).hasSameSizeAs(altered).containsOnly("false");
  }

  private static List<Claim> alterations(Claim claim, List<Claim> all) throws IOException {
    List<Claim> altered = new ArrayList<>();
    altered.add(
        new Claim(flip(claim.appHash()), claim.store(), claim.key(), claim.value(), claim.ops()));
    altered.add(
        new Claim(claim.appHash(), claim.store() + "2", claim.key(), claim.value(), claim.ops()));
    altered.add(
        new Claim(
            claim.appHash(),
            claim.store(),
            claim.key(),
            claim.value().concat(ByteString.copyFromUtf8("0")),
            claim.ops()));
    CommitmentProof proof = claim.inStore();
    if (proof.hasExist()) {
      CommitmentProof.Builder richer = proof.toBuilder();
      richer.getExistBuilder().setValue(flip(claim.value()));
      altered.add(
          new Claim(claim.appHash(), claim.store(), claim.key(), flip(claim.value()), claim.ops())
              .with(richer));
      // No gap in the same tree can hide this key.
      all.stream()
          .filter(
              gap ->
                  gap.value().isEmpty()
                      && gap.appHash().equals(claim.appHash())
                      && gap.store().equals(claim.store()))
          .limit(3)
          .forEach(
              gap ->
                  altered.add(
                      new Claim(
                          claim.appHash(),
                          claim.store(),
                          claim.key(),
                          ByteString.EMPTY,
                          gap.ops())));
    } else if (proof.getNonexist().hasLeft() && proof.getNonexist().hasRight()) {
      altered.add(
          claim.with(proof.toBuilder().setNonexist(proof.getNonexist().toBuilder().clearLeft())));
      altered.add(
          claim.with(proof.toBuilder().setNonexist(proof.getNonexist().toBuilder().clearRight())));
    }
    return altered;
  }

  private static Claim claim(
      TestChain chain, List<ByteString> appHashes, int block, StoreKey store, Bytes key) {
    ResponseQuery answer =
        chain
            .abci()
            .query("/store/" + store + "/key", ByteString.copyFrom(key.array()), block + 2L, true);
    return new Claim(
        appHashes.get(block),
        store.toString(),
        answer.getKey(),
        answer.getValue(),
        answer.getProofOps());
  }

  private static boolean holds(Claim claim) {
    try {
      return Proofs.verify(
              new Hash(bytes(claim.appHash())), claim.store(), bytes(claim.key()), claim.ops())
          .orElse(Bytes.EMPTY)
          .equals(bytes(claim.value()));
    } catch (BadInput invalid) {
      return false;
    }
  }

  private List<String> askGo(List<Claim> claims) throws Exception {
    Path input =
        Files.write(directory.resolve("claims.json"), Lists.transform(claims, ProofsTest::json));
    Process go =
        new ProcessBuilder("go", "run", ".")
            .directory(Path.of("src/test/go/ics23").toFile())
            .redirectInput(input.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    List<String> verdicts = go.inputReader(UTF_8).lines().toList();
    assertThat(go.waitFor()).isZero();
    return verdicts;
  }

  private static String json(Claim claim) {
    return Json.object()
        .put("Store", claim.store())
        .put("AppHash", claim.appHash().toByteArray())
        .put("Key", claim.key().toByteArray())
        .put("Value", claim.value().toByteArray())
        .put("InStore", claim.ops().getOps(0).getData().toByteArray())
        .put("OfStore", claim.ops().getOps(1).getData().toByteArray())
        .toString();
  }

  private static Address address(int number) {
    return Address.ofModule("someone" + number);
  }

  private static ByteString flip(ByteString bytes) {
    byte[] flipped = bytes.toByteArray();
    flipped[0] ^= 1;
    return ByteString.copyFrom(flipped);
  }

  private static Bytes bytes(ByteString bytes) {
    return Bytes.wrap(bytes.toByteArray());
  }
}
