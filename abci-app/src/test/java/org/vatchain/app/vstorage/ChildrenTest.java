package org.vatchain.app.vstorage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.release.Keepers;
import org.vatchain.app.release.Release;
import org.vatchain.app.release.Version;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.base.PageRequest;
import org.vatchain.proto.vstorage.QueryChildrenRequest;
import org.vatchain.proto.vstorage.QueryChildrenResponse;
import org.vatchain.proto.vstorage.QueryGrpc;

/** Agoric's clients ask for no page, and look for no next one. */
class ChildrenTest {
  private static final QueryChildrenRequest MANY =
      QueryChildrenRequest.newBuilder().setPath("many").build();

  @TempDir Path directory;

  @Test
  void everyChildComesAtOnce() {
    try (TestChain chain = withChildren(5001, "c")) {
      assertThat(chain.abci().storageChildren("many"))
          .hasSize(5001)
          .doesNotHaveDuplicates()
          .isSorted();
    }
  }

  @Test
  void tooManyAreRefusedAndCanBePaged() {
    try (TestChain chain = withChildren(2700, "c".repeat(1200))) {
      assertThatThrownBy(() -> chain.abci().storageChildren("many"))
          .hasMessageContaining("give pagination.limit");
      QueryChildrenResponse page =
          chain
              .abci()
              .query(
                  QueryGrpc.getChildrenMethod(),
                  MANY.toBuilder().setPagination(PageRequest.newBuilder().setLimit(10)).build(),
                  0);
      assertThat(page.getChildrenList()).hasSize(10);
      assertThat(page.getPagination().getNextKey()).isNotEmpty();
    }
  }

  private TestChain withChildren(int count, String stem) {
    List<Function<Keepers, AppModule>> modules = new ArrayList<>(Release.CURRENT.modules());
    modules.add(app -> new Planter(count, stem));
    return TestChain.start(
        directory,
        TestChain.CONFIG,
        TestChain.GENESIS,
        TestChain.running(new Release(Version.RELEASE, Version.APP, modules)));
  }

  private record Planter(int count, String stem) implements AppModule {
    @Override
    public String name() {
      return "planter";
    }

    @Override
    public void initGenesis(Context context, GenesisInput genesis) {
      for (int i = 0; i < count; i++) {
        Vstorage.set(context.state(), StoragePath.parse("many." + stem + i), "x");
      }
    }
  }
}
