package org.vatchain.modules.ibc;

import com.google.common.collect.ImmutableMap;
import org.vatchain.cdp.text.Text;

/** The applications of IBC, by name. */
record PortRouter(ImmutableMap<String, IbcPort> byName) {
  IbcPort get(String name) {
    IbcPort port = byName.get(name);
    if (port == null) {
      throw IbcError.NO_SUCH_PORT.because(
          "this chain's ports are " + byName.keySet() + ", and not " + Text.quote(name));
    }
    return port;
  }
}
