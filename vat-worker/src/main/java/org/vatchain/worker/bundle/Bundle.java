package org.vatchain.worker.bundle;

import org.vatchain.cdp.Bytes;

/**
 * A checked {@code endoZipBase64} bundle.
 *
 * @param id {@code b1-} and the SHA-512 of its compartment map, which does not fix its bytes
 * @param json the bundle as the engine takes it
 */
public record Bundle(String id, Bytes json) {}
