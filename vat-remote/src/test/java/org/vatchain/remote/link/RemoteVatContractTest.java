package org.vatchain.remote.link;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.CdpContract;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.xs.liveslots.XsnapVersion;
import org.vatchain.xs.vat.VatDriver;

/** A JavaScript vat on a worker, over gRPC. Each of the suite's directories is one vat there. */
class RemoteVatContractTest extends CdpContract<VatInput, VatOutput> {
  private final Map<Path, TestWorker> workers = new HashMap<>();
  private final Map<Path, RemoteSite> sites = new HashMap<>();

  @AfterEach
  void stopWorkers() {
    workers.values().forEach(TestWorker::close);
  }

  @Override
  protected Cdp<VatInput, VatOutput> open(Path directory) {
    if (!workers.containsKey(directory)) {
      TestWorker worker = new TestWorker(directory, XsnapVersion.SECOND);
      workers.put(directory, worker);
      sites.put(directory, worker.connect(worker.caller("node", 1, false)));
      sites.get(directory).create(VatDriver.VAT);
    }
    return sites.get(directory).open(VatDriver.VAT);
  }

  @Override
  protected VatInput input(long step, int variant) {
    return VatDriver.contractInput(step, variant);
  }
}
