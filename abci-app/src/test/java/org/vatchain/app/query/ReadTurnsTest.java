package org.vatchain.app.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.vatchain.app.net.Busy;

class ReadTurnsTest {
  @Test
  void aSlowVatFillsOnlyItsOwnPartOfTheLine() {
    ReadTurns turns = new ReadTurns(2);
    CompletableFuture<String> slow = new CompletableFuture<>();
    ExecutorService threads = Executors.newCachedThreadPool();
    List<CompletableFuture<String>> reads =
        IntStream.range(0, 17)
            .mapToObj(
                i -> CompletableFuture.supplyAsync(() -> turns.take("slow", slow::join), threads))
            .toList();
    threads.shutdown();

    assertThatThrownBy(CompletableFuture.anyOf(reads.toArray(CompletableFuture[]::new))::join)
        .matches(Busy::caused);
    assertThat(turns.take("quick", () -> "served")).isEqualTo("served");
    slow.complete("done");
    assertThat(Lists.transform(reads, read -> read.exceptionally(refusal -> "busy").join()))
        .containsOnly("done", "busy")
        .containsOnlyOnce("busy");
  }
}
