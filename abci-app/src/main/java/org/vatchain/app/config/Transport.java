package org.vatchain.app.config;

import com.google.common.base.Ascii;

/** How CometBFT reaches the application. */
public enum Transport {
  SOCKET,
  GRPC;

  /** As both app.toml and CometBFT's config.toml write it. */
  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
