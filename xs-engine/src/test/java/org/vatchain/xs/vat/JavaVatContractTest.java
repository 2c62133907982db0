package org.vatchain.xs.vat;

import java.nio.file.Path;
import java.util.concurrent.ForkJoinPool;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.CdpContract;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

class JavaVatContractTest extends CdpContract<VatInput, VatOutput> {
  @Override
  protected Cdp<VatInput, VatOutput> open(Path directory) {
    return VatDriver.workers(directory, ForkJoinPool.commonPool(), Clerk.VERSION)
        .open(VatDriver.VAT);
  }

  @Override
  protected VatInput input(long step, int variant) {
    return VatDriver.input(
        step == 1
            ? VatDriver.create(Clerk.PROGRAM)
            : VatDriver.message(VatDriver.ROOT, new Kref.PromiseRef(0, step), "add", 1 + variant));
  }
}
