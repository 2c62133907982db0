package org.vatchain.kernel.api;

import org.vatchain.cdp.codec.Tag;

/** What a vat runs. */
public sealed interface Code {
  /** An installed bundle, by its {@code b1-} id or its name in the genesis. */
  @Tag(1)
  record JavaScript(String bundle) implements Code {}

  /** A Java vat that is compiled into this chain, by its name, on {@code java-1}. */
  @Tag(2)
  record Java(String name) implements Code {}
}
