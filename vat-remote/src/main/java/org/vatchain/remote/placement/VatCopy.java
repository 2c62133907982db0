package org.vatchain.remote.placement;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.worker.Site;
import org.vatchain.worker.protocol.StoredVat;
import org.vatchain.worker.protocol.VatId;

/**
 * Rebuilds a vat on another machine: from its state-sync archive as of its last retired step, and
 * then by running the later steps again. So the copy can be rolled back, and exported, as far as
 * the original could, and every byte of it has been checked against the original's hashes.
 */
final class VatCopy {
  private VatCopy() {}

  /** The vat must not be open. The archive rests in {@code scratch} on its way. */
  static void make(VatId vat, Site from, Site to, Path scratch) {
    try (StoredVat original = from.open(vat)) {
      StoredVat.Extent extent = original.extent();
      if (extent.retired() == 0) {
        to.create(vat);
      } else {
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(scratch))) {
          from.export(vat, extent.retired(), extent.retiredHash(), out);
        }
        to.install(vat, extent.retiredHash(), scratch);
      }
      try (StoredVat copy = to.open(vat)) {
        for (long step = extent.retired(); step < extent.committed(); ) {
          List<StoredVat.Saved> saved = original.recall(step + 1);
          replay(copy, step + 1, saved);
          step += saved.size();
        }
      }
    } catch (IOException e) {
      throw new LocalFault("cannot copy " + vat, e);
    } finally {
      Directories.delete(scratch);
    }
  }

  private static void replay(StoredVat copy, long first, List<StoredVat.Saved> steps) {
    for (int i = 0; i < steps.size(); i++) {
      copy.submitInput(first + i, steps.get(i).input());
    }
    for (int i = 0; i < steps.size(); i++) {
      Hash hash = copy.collectOutput(first + i).hash();
      if (!hash.equals(steps.get(i).hash())) {
        throw new LocalFault(
            "step %s has the hash %s there, not %s"
                .formatted(first + i, hash, steps.get(i).hash()));
      }
    }
    copy.commit(first + steps.size() - 1, steps.get(steps.size() - 1).hash());
  }
}
