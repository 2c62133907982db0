package org.vatchain.worker.protocol;

import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/** Where a worker gets the bundles that its inputs name. */
public interface BundleSource {
  /** The bundle whose bytes have this hash. A missing one is a {@link LocalFault}. */
  Bytes fetch(Hash content);
}
