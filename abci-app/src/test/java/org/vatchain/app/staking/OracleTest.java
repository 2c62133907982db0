package org.vatchain.app.staking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.release.Release;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Naming;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ValidatorUpdate;

/**
 * Gives vatd the blocks that wasmd v0.61.15 was given, and expects the same of it. Each line of the
 * recording is a digest of what wasmd showed after one block.
 *
 * <p>With {@code -Dvatchain.wasmd=PROGRAM} the two run side by side, and a failure shows the lines
 * that differ. {@code -Dvatchain.blocks} and {@code -Dvatchain.seed} then choose another run, and
 * {@code -Dvatchain.repin} records the usual one.
 */
class OracleTest {
  static final QueryRouter QUERIES = Release.CURRENT.describe().queries();

  private static final Path RECORDING = Path.of("src/test/golden/wasmd.txt");
  private static final int RECORDED_BLOCKS = 300;
  private static final long RECORDED_SEED = 1;

  @TempDir Path directory;

  private final Multiset<String> happened = TreeMultiset.create();

  @AfterEach
  void restoreThePrefix() {
    Naming.DEFAULT.adopt();
  }

  @Test
  void agreesWithWasmdToTheLastDigit() throws Exception {
    Address.adoptPrefix("wasm");
    String program = System.getProperty("vatchain.wasmd");
    List<String> digests;
    try (TestChain chain =
            new TestChain(directory.resolve("vatd"), TestChain.CONFIG, Disk.SCRATCH);
        WasmdApp wasmd =
            program == null ? null : new WasmdApp(program, directory.resolve("wasmd"))) {
      digests = run(chain.abci(), wasmd);
    }
    System.out.printf("%s blocks: %s%n", digests.size(), happened);
    assertThat(happened)
        .contains(
            "create_validator",
            "redelegate",
            "cancel_unbonding_delegation",
            "complete_unbonding",
            "complete_redelegation",
            "withdraw_commission",
            "missing_signature",
            "double_sign",
            "proposal_passed");
    if (program == null) {
      assertThat(digests).containsExactlyElementsOf(Files.readAllLines(RECORDING));
    } else if (Boolean.getBoolean("vatchain.repin")) {
      Files.write(RECORDING, digests);
    }
  }

  private List<String> run(AbciClient vatd, @Nullable WasmdApp wasmd) {
    StakingWorkload workload =
        new StakingWorkload(Long.getLong("vatchain.seed", RECORDED_SEED), vatd);
    Genesis genesis = workload.genesis();
    RequestInitChain.Builder start = TestChain.initChain(genesis).clearValidators();
    start.getConsensusParamsBuilder().getValidatorBuilder().addPubKeyTypes("ed25519");
    start.getConsensusParamsBuilder().getBlockBuilder().setMaxBytes(22_020_096).setMaxGas(-1);
    List<ValidatorUpdate> first = vatd.initChain(start.build()).getValidatorsList();
    if (wasmd != null) {
      assertThat(first)
          .containsExactlyInAnyOrderElementsOf(
              wasmd.abci.initChain(wasmd.translate(start.build(), genesis)).getValidatorsList());
    }
    VotingSets sets = new VotingSets(first);
    List<String> digests = new ArrayList<>();
    for (long height = 1;
        height <= Integer.getInteger("vatchain.blocks", RECORDED_BLOCKS);
        height++) {
      RequestFinalizeBlock request = workload.block(height, sets);
      ResponseFinalizeBlock block = decide(vatd, request);
      List<String> seen = Observation.of(vatd, request, block, workload.stakers);
      if (wasmd != null) {
        requireSame(
            height,
            seen,
            Observation.of(wasmd.abci, request, decide(wasmd.abci, request), workload.stakers));
      }
      digests.add(
          height + " " + Hash.of(String.join("\n", seen).getBytes(UTF_8)).hex().substring(0, 16));
      sets.follow(block);
      count(block);
    }
    return digests;
  }

  private static ResponseFinalizeBlock decide(AbciClient chain, RequestFinalizeBlock request) {
    ResponseFinalizeBlock block = (ResponseFinalizeBlock) chain.call(request);
    chain.commit();
    return block;
  }

  private static void requireSame(long height, List<String> vatd, List<String> wasmd) {
    int same = 0;
    while (same < Math.min(vatd.size(), wasmd.size()) && vatd.get(same).equals(wasmd.get(same))) {
      same++;
    }
    assertThat(vatd.stream().skip(same).findFirst())
        .as("block %s, after %s", height, vatd.subList(Math.max(0, same - 2), same))
        .isEqualTo(wasmd.stream().skip(same).findFirst());
  }

  private void count(ResponseFinalizeBlock block) {
    List<Event> events = new ArrayList<>(block.getEventsList());
    for (ExecTxResult tx : block.getTxResultsList()) {
      happened.add(tx.getCodespace() + "/" + tx.getCode());
      events.addAll(tx.getEventsList());
    }
    for (Event event : events) {
      happened.add(event.getType());
      event.getAttributesList().stream()
          .filter(each -> each.getKey().equals("reason") || each.getKey().equals("proposal_result"))
          .forEach(each -> happened.add(each.getValue()));
    }
  }
}
