package org.vatchain.kernel;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.CdpContract;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.KernelParams;

class KernelContractTest extends CdpContract<Block, BlockOutput> {
  /** So small that every block leaves a backlog for the background phase. */
  private static final KernelParams TIGHT =
      new KernelParams(30_000, 10_000, 2, 4, 10_000_000, 100, 100);

  @Override
  protected Cdp<Block, BlockOutput> open(Path directory) {
    return Kernel.open(directory, TestChain.withJavaVats(KernelOptions.parallel()));
  }

  @Override
  protected Block input(long step, int variant) {
    List<Action> actions =
        step == 1
            ? List.of(Wanderer.genesis(3, TIGHT))
            : IntStream.range(0, 3)
                .<Action>mapToObj(
                    i ->
                        new Action.CallRoot(
                            step + "." + i,
                            "w" + i,
                            "act",
                            "[" + (step * 100 + i * 10L + variant) + ",4]"))
                .toList();
    return new Block(step, step * 1000, actions);
  }
}
