package org.vatchain.cdp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.Test;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.runtime.LocalCdp;
import org.vatchain.cdp.runtime.Machine;
import org.vatchain.cdp.runtime.MemoryBudget;
import org.vatchain.cdp.store.HashedStore;
import org.vatchain.cdp.store.KeyValues;

class LocalCdpTest extends CdpContract<String, String> {
  private static final Bytes KEY = Bytes.of("text");

  /** Appends each input to a stored text, and outputs the whole. */
  private record Appender(KeyValues store) implements Machine<String, String> {
    @Override
    public Codec<String> inputCodec() {
      return Codec.of(String.class);
    }

    @Override
    public Codec<String> outputCodec() {
      return Codec.of(String.class);
    }

    @Override
    public String step(long step, String input) {
      if (input.equals("fail")) {
        throw new LocalFault("the disk is full");
      }
      store.set(
          KEY, Objects.requireNonNullElse(store.get(KEY), Bytes.EMPTY).concat(Bytes.of(input)));
      return store.get(KEY).text();
    }

    @Override
    public long cost(String output) {
      return 1;
    }

    @Override
    public void reset() {}

    @Override
    public void abort() {}
  }

  @Override
  protected Cdp<String, String> open(Path directory) {
    HashedStore store = HashedStore.open(Disk.DURABLE, directory, ForkJoinPool.commonPool());
    return new LocalCdp<>(
        store, new Appender(store), ForkJoinPool.commonPool(), MemoryBudget.unlimited());
  }

  @Override
  protected String input(long step, int variant) {
    return "<" + step + "." + variant + ">";
  }

  @Test
  void aLocalFaultEndsTheRuntimeAndLeavesNoTrace() {
    try (Cdp<String, String> cdp = open(home)) {
      cdp.submitInput(1, "a");
      cdp.commit(1, cdp.collectOutput(1).hash());
      cdp.submitInput(2, "fail");
      assertThatThrownBy(() -> cdp.collectOutput(2)).hasMessage("the disk is full");
      assertThatThrownBy(() -> cdp.submitInput(3, "c")).hasMessage("the disk is full");
    }
    try (Cdp<String, String> cdp = open(home)) {
      cdp.submitInput(2, "b");
      assertThat(cdp.collectOutput(2).output()).isEqualTo("ab");
    }
  }
}
