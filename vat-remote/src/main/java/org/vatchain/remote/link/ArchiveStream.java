package org.vatchain.remote.link;

import io.grpc.stub.ServerCallStreamObserver;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cdp.store.Archive;

/** Sends an archive in pieces, no faster than the node reads them. */
final class ArchiveStream extends OutputStream {
  private final ServerCallStreamObserver<Bytes> call;
  private final Semaphore changed = new Semaphore(0);

  /** Must be made inside the call's handler. */
  ArchiveStream(ServerCallStreamObserver<Bytes> call) {
    this.call = call;
    call.setOnReadyHandler(changed::release);
    call.setOnCancelHandler(changed::release);
  }

  void send(Disk disk, Path directory, long step, Hash hash) {
    try {
      OutputStream out = new BufferedOutputStream(this, WorkerService.PIECE_BYTES);
      Archive.write(disk, directory, step, hash, out);
      out.flush();
      call.onCompleted();
    } catch (IOException | RuntimeException e) {
      call.onError(WorkerService.refusal(Result.Failed.of(e).message()));
    }
  }

  @Override
  public void write(int next) throws IOException {
    write(new byte[] {(byte) next}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    while (!call.isReady()) {
      if (call.isCancelled()) {
        throw new IOException("the node has stopped reading");
      }
      changed.acquireUninterruptibly();
    }
    call.onNext(Bytes.wrap(Arrays.copyOfRange(bytes, offset, offset + length)));
  }
}
