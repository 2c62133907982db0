package org.vatchain.cdp.store;

import java.io.IOException;
import java.io.OutputStream;

/** Bytes that are too many to hold in memory, and so are written straight to where they go. */
public interface Content {
  void writeTo(OutputStream out) throws IOException;
}
