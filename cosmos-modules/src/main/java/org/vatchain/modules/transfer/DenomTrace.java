package org.vatchain.modules.transfer;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;
import org.vatchain.modules.ibc.ChannelId;
import org.vatchain.proto.ibc.channel.Packet;
import org.vatchain.proto.ibc.transfer.Denom;

/**
 * A denomination with the way that it came, the last hop first: {@code transfer/channel-0/uatom}. A
 * chain's own coin has no hop.
 */
public record DenomTrace(String path) {
  public static final String VOUCHER_PREFIX = "ibc/";

  private static final int BYTES_MAX = 1024;

  /** A port, and a channel or an IBC v2 client, with more to follow. */
  private static final Pattern HOP = Pattern.compile("([^/]+)/(\\w(?:[\\w-]*\\w)?-[0-9]{1,20})/");

  /** A path that a stranger gave. */
  static DenomTrace checked(String path) {
    if (path.isBlank() || Bytes.of(path).size() > BYTES_MAX) {
      throw TransferErrors.INVALID_DENOM.because("its path must have 1 to " + BYTES_MAX + " bytes");
    }
    return new DenomTrace(path);
  }

  public static DenomTrace fromProto(Denom denom) {
    return new DenomTrace(
        denom.getTraceList().stream()
            .map(hop -> hop.getPortId() + "/" + hop.getChannelId() + "/")
            .collect(Collectors.joining("", "", denom.getBase())));
  }

  boolean isNative() {
    return !HOP.matcher(path).lookingAt();
  }

  String hash() {
    return Text.hex(Hash.of(Bytes.of(path).array()));
  }

  /** What the bank calls it. */
  public String localDenom() {
    return isNative() ? path : VOUCHER_PREFIX + hash();
  }

  /** If it came through a channel, then sending it through that channel takes it back. */
  boolean cameThrough(ChannelId channel) {
    return path.startsWith(channel + "/");
  }

  /** What it is on the chain that a packet brings it to. */
  DenomTrace after(Packet packet) {
    ChannelId source = ChannelId.sourceOf(packet);
    ChannelId destination = ChannelId.destinationOf(packet);
    if (!cameThrough(source)) {
      return checked(destination + "/" + path);
    }
    DenomTrace home = checked(path.substring((source + "/").length()));
    if (home.cameThrough(destination)) {
      throw TransferErrors.INVALID_DENOM.because("a voucher that goes home never comes back");
    }
    return home;
  }

  Denom toProto() {
    Denom.Builder denom = Denom.newBuilder();
    Matcher hop = HOP.matcher(path);
    while (hop.lookingAt()) {
      denom.addTraceBuilder().setPortId(hop.group(1)).setChannelId(hop.group(2));
      hop.region(hop.end(), path.length());
    }
    return denom.setBase(path.substring(hop.regionStart())).build();
  }

  @Override
  public String toString() {
    return path;
  }
}
