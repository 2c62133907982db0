package org.vatchain.remote.link;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.remote.tasks.TaskClient;
import org.vatchain.worker.Site;
import org.vatchain.worker.protocol.BundleSource;
import org.vatchain.worker.protocol.StoredVat;
import org.vatchain.worker.protocol.Trial;
import org.vatchain.worker.protocol.VatId;

/**
 * A remote worker, as its node sees it. Every call but a trial waits for as long as the worker is
 * unreachable.
 */
public final class RemoteSite implements Site, AutoCloseable {
  static final String HOW_TO_RECOVER =
      "start it with its former home, or else run \"vatd snapshots restore HEIGHT\" on the stopped"
          + " node, or join afresh by state sync";

  /** What to say of a worker that has another id than the node remembers. */
  public static final String STRANGER =
      "it is not the worker that holds this node's vats: it has lost its disk, or another has its"
          + " address; "
          + HOW_TO_RECOVER;

  /** How many pieces of an archive are under way at once. */
  private static final int PIECES_AT_ONCE = 8;

  private final WorkerChannel channel;
  private final WorkerLink link;
  private final String node;
  private final boolean ahead;
  private final AtomicLong lastRuntime = new AtomicLong();
  private final Set<VatId> open = ConcurrentHashMap.newKeySet();

  /**
   * Takes over the channel.
   *
   * @param worker the id that the worker must have
   * @param ahead whether a step is sent when it is submitted, or only when it is collected
   */
  public RemoteSite(
      WorkerChannel channel, String worker, NodeRun caller, BundleSource bundles, boolean ahead) {
    this.channel = channel;
    this.ahead = ahead;
    node = caller.node();
    link = new WorkerLink(channel, new WorkerService.Hello(caller, worker), bundles);
  }

  @Override
  public StoredVat open(VatId vat) {
    if (!open.add(vat)) {
      throw link.fault(vat + " is locked: another runtime is using it");
    }
    Request.Handle handle = new Request.Handle(vat, lastRuntime.incrementAndGet());
    try {
      return new RemoteVat(link, handle, ahead, () -> open.remove(vat));
    } catch (RuntimeException e) {
      open.remove(vat);
      throw e;
    }
  }

  @Override
  public void create(VatId vat) {
    ask(new Request.Create(vat), Result.Done.class);
  }

  @Override
  public void install(VatId vat, Hash hash, Path archive) {
    link.persist(
        () -> true,
        session -> {
          upload(session, archive);
          return ask(session, List.of(new Request.Install(vat, hash)), Result.Done.class);
        });
  }

  @Override
  public void export(VatId vat, long step, Hash hash, OutputStream out) throws IOException {
    channel.export(node, vat, step, hash, out, () -> true);
  }

  @Override
  public List<Trial.Output> runOnCopy(Trial trial) {
    return channel.runOnCopy(node, trial);
  }

  @Override
  public List<VatId> list() {
    return ask(new Request.Inventory(), Result.Listed.class).vats();
  }

  @Override
  public void delete(VatId vat) {
    ask(new Request.Delete(vat), Result.Done.class);
  }

  @Override
  public void close() {
    link.close();
  }

  @Override
  public String toString() {
    return channel.address().toString();
  }

  private void upload(TaskClient session, Path archive) {
    try (InputStream in = Files.newInputStream(archive)) {
      List<Request> pieces = new ArrayList<>();
      for (boolean first = true, last = false; !last; first = false) {
        Bytes piece = Bytes.wrap(in.readNBytes(WorkerService.PIECE_BYTES));
        pieces.add(new Request.Piece(first, piece));
        last = piece.size() < WorkerService.PIECE_BYTES;
        if (last || pieces.size() == PIECES_AT_ONCE) {
          ask(session, pieces, Result.Done.class);
          pieces.clear();
        }
      }
    } catch (IOException e) {
      throw new LocalFault("cannot read " + archive, e);
    }
  }

  @CanIgnoreReturnValue
  private <R extends Result> R ask(Request request, Class<R> type) {
    return link.persist(() -> true, session -> ask(session, List.of(request), type));
  }

  @CanIgnoreReturnValue
  private <R extends Result> R ask(TaskClient session, List<Request> chain, Class<R> type) {
    return link.ask(session, chain, type, () -> true);
  }
}
