package org.vatchain.app.config;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import java.util.List;

/** Addresses, written with commas between them. */
public record Addresses(List<HostAndPort> list) {
  public static Addresses parse(String text) {
    return new Addresses(
        Splitter.on(',')
            .trimResults()
            .omitEmptyStrings()
            .splitToStream(text)
            .map(AppConfig::address)
            .toList());
  }

  @Override
  public String toString() {
    return Joiner.on(',').join(list);
  }
}
