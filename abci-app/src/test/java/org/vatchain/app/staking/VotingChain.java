package org.vatchain.app.staking;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.IntStream;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.release.Invariants;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.BlockRun;
import org.vatchain.cosmos.store.Overlay;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ValidatorUpdate;

/** A node whose blocks have votes. It checks the invariants, and CometBFT's rules, after each. */
final class VotingChain implements AutoCloseable {
  static final long MILLION = 1_000_000;
  static final Staker FIRST = new Staker(TestChain.AUTHORITY, "ubld");
  static final Staker ALICE = new Staker(TestChain.ALICE, "ubld");
  static final Staker BOB = new Staker(TestChain.BOB, "ubld");

  /** Two validators, with a power of 30 and 10, and unbonding that takes 5 blocks. */
  static final Genesis STAKED =
      StakedGenesis.withGentxs(
          StakedGenesis.withParams(TestChain.GENESIS, "staking", "{\"unbonding_time\": \"5s\"}"),
          List.of(FIRST.gentx(0, 30 * MILLION, "0.1"), ALICE.gentx(1, 10 * MILLION, "0.5")));

  private static final HttpClient HTTP = HttpClient.newHttpClient();

  final TestChain node;

  private final VotingSets sets;

  VotingChain(Path directory, Genesis genesis) {
    this(directory, TestChain.initChain(genesis).build());
  }

  VotingChain(Path directory, RequestInitChain genesis) {
    node = new TestChain(directory, TestChain.CONFIG, Disk.SCRATCH);
    List<ValidatorUpdate> chosen = node.abci().initChain(genesis).getValidatorsList();
    sets = new VotingSets(chosen.isEmpty() ? genesis.getValidatorsList() : chosen);
    block();
  }

  @CanIgnoreReturnValue
  ResponseFinalizeBlock block(ByteString... txs) {
    return decide(TestChain.blockAt(node.height() + 1, List.of(txs)).toBuilder());
  }

  /** Makes a block with evidence that a key has signed the last one twice. */
  void accuse(ConsensusKey key, long power) {
    RequestFinalizeBlock.Builder block =
        TestChain.blockAt(node.height() + 1, List.of()).toBuilder();
    decide(block.addMisbehavior(Staker.doubleSign(key, power, node.height(), block.getTime())));
  }

  @CanIgnoreReturnValue
  private ResponseFinalizeBlock decide(RequestFinalizeBlock.Builder next) {
    RequestFinalizeBlock request =
        next.setDecidedLastCommit(sets.lastCommit(next.getHeight(), key -> true)).build();
    ResponseFinalizeBlock block = (ResponseFinalizeBlock) node.abci().call(request);
    node.abci().commit();
    sets.follow(block);
    try (StoreView state = node.node().chain().view(0)) {
      assertThat(Invariants.faults(state)).isEmpty();
    }
    return block;
  }

  void blocks(int count) {
    IntStream.range(0, count).forEach(unused -> block());
  }

  /** Runs messages in a block of their own, and gives the log, which is empty if they succeed. */
  String log(Staker signer, Message... messages) {
    return block(node.sign(signer.key(), messages)).getTxResults(0).getLog();
  }

  void run(Staker signer, Message... messages) {
    assertThat(log(signer, messages)).isEmpty();
  }

  /** The powers that CometBFT has last been told, by key. */
  SortedMap<Bytes, Long> powers() {
    return sets.at(node.height() + 2);
  }

  long balance(Address address) {
    return node.abci().balances(address).amountOf("ubld").longValueExact();
  }

  /** Makes a REST request that must succeed. */
  JsonNode get(String path) {
    URI url = URI.create("http://" + node.node().address(AppConfig.API_ADDRESS) + path);
    HttpResponse<String> response =
        HTTP.sendAsync(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString())
            .join();
    assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
    return Json.parse(path, response.body());
  }

  ObjectNode export() {
    try (StoreView state = node.node().chain().view(0)) {
      return new BlockRun(node.node().chain().modules(), new Overlay(state)).export();
    }
  }

  @Override
  public void close() {
    node.close();
  }
}
