package org.vatchain.app.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.UpgradeGate;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.golden.GoldenChain;
import org.vatchain.app.golden.Pins;
import org.vatchain.app.golden.Sequel;
import org.vatchain.app.release.Release;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.proto.abci.RequestFinalizeBlock;

/** The golden home's machine stops at each commit and sync of the migration's block in turn. */
class MigrationCrashTest {
  private static final AppConfig CONFIG = AppConfig.DEFAULT.with(AppConfig.SERIAL, true);

  @TempDir Path scratch;

  @Test
  void itNeedsOnlyToBeStartedAgain() throws IOException {
    int points = 0;
    while (crashesAfter(points)) {
      points++;
    }
    assertThat(points).as("a heap snapshot, vats, the kernel and the host").isGreaterThan(8);
  }

  private boolean crashesAfter(int points) throws IOException {
    GoldenChain golden = GoldenChain.unpack("0.1.0", scratch.resolve("after" + points));
    Home home = golden.home();
    FragileDisk disk = new FragileDisk(new Random(points), home.root());
    List<RequestFinalizeBlock> blocks = new Sequel(golden).blocks();
    disk.failAfter(points);
    try {
      run(
          home,
          CONFIG.with(AppConfig.UPGRADE_HEIGHT, golden.height() + 1),
          disk,
          blocks.subList(0, 1));
      return false;
    } catch (LocalFault e) {
      assertThat(disk.hasFailed()).as(e.toString()).isTrue();
    }
    disk.losePower();
    run(home, CONFIG, disk, blocks.subList(0, 2));
    return true;
  }

  private static void run(Home home, AppConfig given, Disk disk, List<RequestFinalizeBlock> blocks)
      throws IOException {
    AppConfig config = UpgradeGate.settle(home, given, Release.CURRENT, state -> false);
    try (Chain chain =
        Chain.open(home, config, config.kernelOptions().withDisk(disk), Release.CURRENT)) {
      chain.prepare();
      for (RequestFinalizeBlock block : blocks) {
        if (block.getHeight() > chain.tip().height()) {
          assertThat(Pins.line(block.getHeight(), chain.finalizeBlock(block)))
              .isIn(Pins.read("from-0.1.0"));
          chain.commit();
        }
      }
    }
  }
}
