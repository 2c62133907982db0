package org.vatchain.remote.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.xs.vat.VatDriver.VAT;

import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.remote.link.Request.Handle;
import org.vatchain.worker.LocalWorkers;
import org.vatchain.worker.MemoryLimits;
import org.vatchain.worker.WorkerOptions;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.xs.vat.VatDriver;

/** What a session keeps of its vats, and for how long. */
class ServedVatsTest {
  @TempDir Path home;
  private LocalWorkers workers;
  private ServedVats vats;

  @BeforeEach
  void start() {
    WorkerFiles files = new WorkerFiles(home);
    WorkerOptions options =
        new WorkerOptions(
            Disk.DURABLE, Runnable::run, Runnable::run, 1, MemoryLimits.ofThisMachine(), List.of());
    workers = new LocalWorkers(files.vats(), options, content -> VatDriver.SUBJECT.get().json());
    vats = new ServedVats(files, workers);
  }

  @AfterEach
  void stop() {
    workers.close();
    vats.closeAll();
  }

  @Test
  void aDeletedVatIsForgotten() {
    WeakReference<VatId> first = createAndDelete(1);
    for (int round = 1; round <= 10 && !first.refersTo(null); round++) {
      System.gc();
      // A weak map drops what was collected only as it is used.
      for (int later = 0; later < 20; later++) {
        vats.delete(new VatId(100 * round + later));
      }
    }
    assertThat(first.get()).isNull();
  }

  @Test
  void theEndOfASessionClosesAVatThatWasOpenedLongBefore() {
    Handle handle = new Handle(VAT, 1);
    vats.create(VAT);
    vats.open(handle);
    System.gc();
    vats.closeAll();
    assertThatThrownBy(() -> vats.get(handle)).hasMessage("this runtime is closed");
  }

  private WeakReference<VatId> createAndDelete(int number) {
    VatId vat = new VatId(number);
    vats.create(vat);
    vats.delete(vat);
    return new WeakReference<>(vat);
  }
}
