package org.vatchain.app.swingset;

import org.vatchain.cdp.Cdp;
import org.vatchain.kernel.api.Block;
import org.vatchain.kernel.api.BlockOutput;

/** How the swingset module reaches the kernel. */
public interface KernelPort {
  /** For a program that only reads the chain's state and transactions, and runs no block. */
  KernelPort NONE =
      new KernelPort() {
        @Override
        public Cdp.Collected<BlockOutput> run(long step, Block block) {
          throw new IllegalStateException("there is no kernel here");
        }

        @Override
        public boolean hasJavaVat(String name) {
          return false;
        }
      };

  Cdp.Collected<BlockOutput> run(long step, Block block);

  /** This differs between nodes, so it must decide no transaction's result. */
  boolean hasJavaVat(String name);
}
