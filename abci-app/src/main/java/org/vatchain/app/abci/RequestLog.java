package org.vatchain.app.abci;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;

/**
 * The last InitChain and FinalizeBlock, on disk. Over gRPC, CometBFT outlives the application and
 * carries on with no handshake, so a restarted application runs them again to be where it was.
 */
public final class RequestLog {
  private final Path initChain;
  private final Path finalizeBlock;

  public RequestLog(Home home) {
    this.initChain = home.host().resolve("init-chain.request");
    this.finalizeBlock = home.host().resolve("finalize-block.request");
  }

  /** Forgets both, for when what they hold will not be asked for again. */
  public void clear() {
    Directories.delete(finalizeBlock);
    Directories.delete(initChain);
  }

  void record(RequestInitChain request) {
    clear();
    write(initChain, request);
  }

  void record(RequestFinalizeBlock request) {
    write(finalizeBlock, request);
  }

  /** Runs what was not committed, and says whether a block now waits for its Commit. */
  boolean replay(Chain chain) {
    try {
      long next = chain.tip().height() + 1;
      if (next == 1) {
        if (!Files.exists(initChain)) {
          return false;
        }
        RequestInitChain genesis = RequestInitChain.parseFrom(Files.readAllBytes(initChain));
        chain.initChain(genesis);
        next = Math.max(1, genesis.getInitialHeight());
      }
      if (!Files.exists(finalizeBlock)) {
        return false;
      }
      RequestFinalizeBlock block =
          RequestFinalizeBlock.parseFrom(Files.readAllBytes(finalizeBlock));
      if (block.getHeight() == next) {
        chain.finalizeBlock(block);
      }
      return block.getHeight() == next;
    } catch (IOException e) {
      throw new LocalFault("cannot read the requests saved in " + initChain.getParent(), e);
    }
  }

  private static void write(Path file, Message request) {
    Path partial = file.resolveSibling(file.getFileName() + ".partial");
    try {
      Files.write(partial, request.toByteArray());
      Directories.sync(partial);
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      // The dev chain has no other record of a block that the kernel is about to commit.
      Directories.sync(requireNonNull(file.getParent()));
    } catch (IOException e) {
      throw new LocalFault("cannot write " + file, e);
    }
  }
}
