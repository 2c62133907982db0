package org.vatchain.app.ibc;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;

/**
 * An account of another chain, as vats know it: {@code channel-0/cosmos1…}. It is no address of
 * this chain, so no local account can pass for it, and a vat cannot lose coins by paying it here.
 *
 * @param channel this chain's end
 */
record ForeignAddress(String channel, String account) {
  static Optional<ForeignAddress> parse(String text) {
    List<String> parts = Splitter.on('/').limit(2).splitToList(text);
    return parts.size() == 2
        ? Optional.of(new ForeignAddress(parts.get(0), parts.get(1)))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return channel + "/" + account;
  }
}
