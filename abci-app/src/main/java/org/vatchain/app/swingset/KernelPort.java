package org.vatchain.app.swingset;

import java.util.List;
import java.util.function.Function;
import org.vatchain.cdp.Cdp;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Report;

/** How the swingset module reaches the kernel. */
public interface KernelPort {
  /** For a program that only reads the chain's state and transactions, and runs no block. */
  KernelPort NONE =
      new KernelPort() {
        @Override
        public Cdp.Collected<BlockOutput> run(
            long step, Block opening, Function<List<Report>, List<Action>> host) {
          throw new IllegalStateException("there is no kernel here");
        }

        @Override
        public boolean hasJavaVat(String name) {
          return false;
        }
      };

  /** As {@link org.vatchain.kernel.Kernel#converse}. */
  Cdp.Collected<BlockOutput> run(
      long step, Block opening, Function<List<Report>, List<Action>> host);

  /** This differs between nodes, so it must decide no transaction's result. */
  boolean hasJavaVat(String name);
}
