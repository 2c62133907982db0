package org.vatchain.worker.placement;

import com.google.common.net.HostAndPort;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.placement.Placement.Host;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.remote.Caller;
import org.vatchain.worker.remote.HostChannel;
import org.vatchain.worker.remote.RemoteSite;

/**
 * Finds a node's hosts as it starts. A host is known by its id, so it may change its address, and a
 * stranger at its address is noticed. Nothing is written, here or there, until all have answered.
 */
final class RollCall {
  private final Placement placement;
  private final Caller caller;
  private final @Nullable Path tls;
  private final Map<Host, HostChannel> present = new LinkedHashMap<>();
  private final List<HostChannel> dialled = new ArrayList<>();

  private RollCall(Placement placement, Caller caller, @Nullable Path tls) {
    this.placement = placement;
    this.caller = caller;
    this.tls = tls;
  }

  /** Begins the caller's epoch with the hosts that are listed, and those that still hold vats. */
  static Map<Host, HostChannel> take(Placement placement, Caller caller, RemoteOptions options) {
    List<HostAndPort> listed = options.hosts();
    Path tls = options.tls();
    if (listed.isEmpty()) {
      listed = placement.hosts().stream().filter(Host::listed).map(Host::address).toList();
      tls = tls == null ? placement.node().tls() : tls;
    }
    RollCall roll = new RollCall(placement, caller, tls);
    try {
      listed.forEach(address -> roll.call(address, true));
      placement.hosts().forEach(roll::requireIfHolding);
      placement.begin(
          new Placement.Node(caller.node(), caller.epoch(), tls), roll.present.keySet());
      return roll.present;
    } catch (RuntimeException e) {
      roll.dialled.forEach(HostChannel::close);
      throw e;
    }
  }

  private void call(HostAndPort address, boolean listed) {
    HostChannel channel = new HostChannel(address, tls);
    dialled.add(channel);
    String id = channel.identify(caller);
    Optional<Host> same = find(host -> host.id().equals(id));
    if (same.isPresent()) {
      throw new BadInput("%s and %s are the same worker".formatted(same.get().address(), address));
    }
    present.put(new Host(id, address, listed), channel);
  }

  private void requireIfHolding(Host known) {
    List<VatId> vats = placement.vatsOn(known.id());
    Predicate<Host> isIt = host -> host.id().equals(known.id());
    if (vats.isEmpty() || find(isIt).isPresent()) {
      return;
    }
    if (find(host -> host.address().equals(known.address())).isEmpty()) {
      call(known.address(), false);
    }
    if (find(isIt).isEmpty()) {
      throw new LocalFault("the worker at " + known.address() + ": " + RemoteSite.STRANGER);
    }
  }

  private Optional<Host> find(Predicate<Host> test) {
    return present.keySet().stream().filter(test).findFirst();
  }
}
