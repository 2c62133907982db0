package org.vatchain.app.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.release.Invariants;
import org.vatchain.app.release.Release;
import org.vatchain.app.swingset.Books;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.kernel.KernelOptions;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseFinalizeBlock;

/** The blocks that were decided, and what a serial node that nothing disturbed made of them. */
record Canon(
    Script script,
    RequestInitChain genesis,
    List<RequestFinalizeBlock> blocks,
    List<ResponseFinalizeBlock> results) {
  static Canon run(Script script, int height, Path directory) {
    RequestInitChain genesis = script.genesis();
    List<RequestFinalizeBlock> blocks =
        LongStream.rangeClosed(1, height).mapToObj(script::block).toList();
    List<ResponseFinalizeBlock> results = new ArrayList<>();
    KernelOptions options =
        KernelOptions.serial().withDisk(new FragileDisk(new Random(0), directory));
    Home home = new Home(directory);
    Map<Release, List<RequestFinalizeBlock>> byRelease =
        blocks.stream()
            .collect(
                Collectors.groupingBy(
                    block -> script.releaseAt(block.getHeight()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    byRelease.forEach(
        (release, own) -> {
          try (Chain chain = Chain.open(home, AppConfig.DEFAULT, options, release)) {
            if (results.isEmpty()) {
              chain.initChain(genesis);
            }
            for (RequestFinalizeBlock block : own) {
              results.add(chain.finalizeBlock(block));
              chain.commit();
              try (StoreView state = chain.view(0)) {
                assertThat(Invariants.faults(state)).isEmpty();
                if (!script.isStaked()) { // Where the fees stay in one account.
                  Books.assertThatAllCreditWasPaidFor(state);
                }
              }
            }
          }
        });
    return new Canon(script, genesis, blocks, results);
  }

  RequestFinalizeBlock block(long height) {
    return blocks.get(Math.toIntExact(height - 1));
  }

  ResponseFinalizeBlock result(long height) {
    return results.get(Math.toIntExact(height - 1));
  }

  /** How many events of a type the blocks and their transactions had. */
  int count(String type) {
    return count(event -> event.getType().equals(type));
  }

  int count(Predicate<org.vatchain.proto.abci.Event> wanted) {
    return (int)
        results.stream()
            .flatMap(
                block ->
                    Stream.concat(
                        block.getEventsList().stream(),
                        block.getTxResultsList().stream()
                            .flatMap(tx -> tx.getEventsList().stream())))
            .filter(wanted)
            .count();
  }

  Hash appHash(long height) {
    return new Hash(Bytes.wrap(result(height).getAppHash().toByteArray()));
  }
}
