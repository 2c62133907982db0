package org.vatchain.modules.ibc;

import java.nio.ByteBuffer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.ibc.client.Height;

/** A height within a revision of a chain. Both numbers are unsigned. */
public record IbcHeight(long revision, long height) {
  public static final IbcHeight ZERO = new IbcHeight(0, 0);

  /** A chain id such as {@code cosmoshub-4} ends in its revision. Any other has revision 0. */
  private static final Pattern REVISED = Pattern.compile("(.*[^\n-])-([1-9][0-9]{0,18})");

  public static IbcHeight of(Height height) {
    return new IbcHeight(height.getRevisionNumber(), height.getRevisionHeight());
  }

  public static IbcHeight of(String chainId, long height) {
    Matcher parts = REVISED.matcher(chainId);
    return new IbcHeight(parts.matches() ? Long.parseUnsignedLong(parts.group(2)) : 0, height);
  }

  /** That of this chain's block, the last or the one that is running. */
  public static IbcHeight own(StateView state) {
    return of(ChainState.IDENTITY.get(state).chainId(), ChainState.LAST_BLOCK.get(state).height());
  }

  static IbcHeight fromId(Bytes id) {
    ByteBuffer numbers = ByteBuffer.wrap(id.array());
    return new IbcHeight(numbers.getLong(), numbers.getLong());
  }

  /** What the ids of all of a chain's revisions share. */
  static String withoutRevision(String chainId) {
    Matcher parts = REVISED.matcher(chainId);
    return parts.matches() ? parts.group(1) + "-" : chainId;
  }

  /** Sorts as the height does. */
  Bytes id() {
    return StoreMap.id(revision).concat(StoreMap.id(height));
  }

  boolean isBelow(IbcHeight other) {
    return id().compareTo(other.id()) < 0;
  }

  public Height toProto() {
    return Height.newBuilder().setRevisionNumber(revision).setRevisionHeight(height).build();
  }

  @Override
  public String toString() {
    return Long.toUnsignedString(revision) + "-" + Long.toUnsignedString(height);
  }
}
