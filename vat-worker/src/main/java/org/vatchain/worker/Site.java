package org.vatchain.worker;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.Hash;
import org.vatchain.worker.protocol.StoredVat;
import org.vatchain.worker.protocol.Trial;
import org.vatchain.worker.protocol.VatId;

/** One machine's vats. */
public interface Site {
  /** Starts a runtime for a vat that is here. */
  StoredVat open(VatId vat);

  /** Makes an empty vat, in place of any state that it had here. */
  void create(VatId vat);

  /** Makes a vat from an archive that has this hash, in place of any state that it had here. */
  void install(VatId vat, Hash hash, Path archive) throws IOException;

  /** Streams a vat's archive, as of a committed step back to the last retired one. */
  void export(VatId vat, long step, Hash hash, OutputStream out) throws IOException;

  /** As {@link Workers#runOnCopy}. */
  List<Trial.Output> runOnCopy(Trial trial);

  List<VatId> list();

  void delete(VatId vat);
}
