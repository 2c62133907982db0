package org.vatchain.modules.authz;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.Deadlines;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.base.PageRequest;
import org.vatchain.proto.base.PageResponse;

/**
 * What accounts have granted each other, to be found from either side, and by when it expires.
 *
 * @param <G> a grant
 */
public final class GrantTable<G extends Message> {
  /** Of one grant, which every use reads and writes again. */
  private static final int BYTES_MAX = 16 << 10;

  /** Two accounts have one grant for each subject. */
  public record Key(Address granter, Address grantee, String subject) {
    private static Key of(Bytes id) {
      Address first = Address.atStartOf(id);
      Bytes rest = id.skip(first.lengthPrefixed().size());
      Address second = Address.atStartOf(rest);
      return new Key(first, second, rest.skip(second.lengthPrefixed().size()).text());
    }

    private Bytes id() {
      return granter.lengthPrefixed().concat(grantee.lengthPrefixed()).concat(Bytes.of(subject));
    }

    private Key mirrored() {
      return new Key(grantee, granter, subject);
    }
  }

  /** One page of grants. */
  public record Listing<G>(List<G> grants, PageResponse page) {}

  private final StoreMap<G> byGranter;
  private final StoreMap<Boolean> byGrantee;
  private final Deadlines expiries;
  private final Function<G, Optional<Timestamp>> expiryOf;

  public GrantTable(StoreKey store, G prototype, Function<G, Optional<Timestamp>> expiryOf) {
    byGranter = StoreMap.ofProto(store, "grant/", prototype);
    byGrantee = StoreMap.of(store, "grantee/", Boolean.class);
    expiries = Deadlines.of(store, "expiry/");
    this.expiryOf = expiryOf;
  }

  public Optional<G> find(StateView state, Key key) {
    return byGranter.find(state, key.id());
  }

  /** There must be none under its key. */
  public void add(State state, Key key, G grant) {
    if (grant.getSerializedSize() > BYTES_MAX) {
      throw ErrorCode.INVALID_REQUEST.because("a grant has at most " + BYTES_MAX + " bytes");
    }
    byGranter.put(state, key.id(), grant);
    byGrantee.put(state, key.mirrored().id(), true);
    expiryOf.apply(grant).ifPresent(time -> expiries.add(state, time, key.id()));
  }

  /** Keeps what is left of a grant, which expires when it did. */
  public void update(State state, Key key, G rest) {
    byGranter.put(state, key.id(), rest);
  }

  /** Gives whether there was one. */
  @CanIgnoreReturnValue
  public boolean remove(State state, Key key) {
    Optional<G> grant = find(state, key);
    if (grant.isPresent()) {
      byGranter.remove(state, key.id());
      byGrantee.remove(state, key.mirrored().id());
      expiryOf.apply(grant.get()).ifPresent(time -> expiries.remove(state, time, key.id()));
    }
    return grant.isPresent();
  }

  public boolean hasExpired(G grant, Timestamp now) {
    return expiryOf.apply(grant).filter(time -> Timestamps.compare(time, now) < 0).isPresent();
  }

  public void removeExpired(Context context, int limit) {
    for (Bytes id : expiries.before(context.state(), context.now(), limit)) {
      remove(context.state(), Key.of(id));
    }
  }

  public List<G> all(StateView state) {
    return byGranter.all(state);
  }

  public Listing<G> between(
      StateView state, Address granter, Address grantee, PageRequest request) {
    return under(state, new Key(granter, grantee, "").id(), request);
  }

  public Listing<G> from(StateView state, Address granter, PageRequest request) {
    return under(state, granter.lengthPrefixed(), request);
  }

  public Listing<G> to(StateView state, Address grantee, PageRequest request) {
    Bytes prefix = grantee.lengthPrefixed();
    Paged page = Paged.of(byGrantee.under(prefix), state, request);
    return new Listing<>(
        page.map(rest -> byGranter.get(state, Key.of(prefix.concat(rest)).mirrored().id())),
        page.response());
  }

  private Listing<G> under(StateView state, Bytes prefix, PageRequest request) {
    StoreMap<G> some = byGranter.under(prefix);
    Paged page = Paged.of(some, state, request);
    return new Listing<>(page.map(id -> some.get(state, id)), page.response());
  }
}
