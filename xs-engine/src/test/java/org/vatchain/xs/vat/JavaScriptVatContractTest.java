package org.vatchain.xs.vat;

import java.nio.file.Path;
import java.util.concurrent.ForkJoinPool;
import org.vatchain.cdp.Cdp;
import org.vatchain.cdp.CdpContract;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.xs.liveslots.XsnapVersion;

class JavaScriptVatContractTest extends CdpContract<VatInput, VatOutput> {
  @Override
  protected Cdp<VatInput, VatOutput> open(Path directory) {
    return VatDriver.workers(directory, ForkJoinPool.commonPool(), XsnapVersion.SECOND)
        .open(VatDriver.VAT);
  }

  @Override
  protected VatInput input(long step, int variant) {
    return VatDriver.contractInput(step, variant);
  }
}
