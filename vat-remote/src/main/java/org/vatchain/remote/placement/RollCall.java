package org.vatchain.remote.placement;

import com.google.common.net.HostAndPort;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.remote.link.NodeRun;
import org.vatchain.remote.link.RemoteSite;
import org.vatchain.remote.link.WorkerChannel;
import org.vatchain.remote.placement.Placement.Worker;
import org.vatchain.worker.protocol.VatId;

/**
 * Finds a node's workers as it starts. A worker is known by its id, so it may change its address,
 * and a stranger at its address is noticed. Nothing is written, here or there, until all have
 * answered.
 */
final class RollCall {
  private static final Logger LOG = LoggerFactory.getLogger(RollCall.class);

  private final Placement placement;
  private final NodeRun caller;
  private final @Nullable Path tls;
  private final Map<Worker, WorkerChannel> present = new LinkedHashMap<>();
  private final List<WorkerChannel> dialled = new ArrayList<>();

  private RollCall(Placement placement, NodeRun caller, @Nullable Path tls) {
    this.placement = placement;
    this.caller = caller;
    this.tls = tls;
  }

  /** Begins the caller's epoch with the workers that are listed, and those that still hold vats. */
  static Map<Worker, WorkerChannel> take(
      Placement placement, NodeRun caller, RemoteOptions options) {
    List<HostAndPort> listed = options.workers();
    Path tls = options.tls();
    if (listed.isEmpty()) {
      listed = placement.workers().stream().filter(Worker::listed).map(Worker::address).toList();
      tls = tls == null ? placement.node().tls() : tls;
    }
    RollCall roll = new RollCall(placement, caller, tls);
    try {
      for (HostAndPort address : listed) {
        if (placement.drained().contains(address)) {
          LOG.info("{} is drained; to use it again, run: vatd worker undrain {}", address, address);
        } else {
          roll.call(address, true);
        }
      }
      placement.workers().forEach(roll::requireIfHolding);
      placement.begin(
          new Placement.Node(caller.node(), caller.epoch(), tls), roll.present.keySet());
      return roll.present;
    } catch (RuntimeException e) {
      roll.dialled.forEach(WorkerChannel::close);
      throw e;
    }
  }

  private void call(HostAndPort address, boolean listed) {
    if (placement.isCopy()) {
      throw new BadInput(
          "this home is a copy, or has moved to another disk, and would take the workers from the"
              + " original; if that will never run again, run \"vatd worker claim\" on this one");
    }
    WorkerChannel channel = new WorkerChannel(address, tls);
    dialled.add(channel);
    String id = channel.identify(caller);
    Optional<Worker> same = find(worker -> worker.id().equals(id));
    if (same.isPresent()) {
      throw new BadInput("%s and %s are the same worker".formatted(same.get().address(), address));
    }
    present.put(new Worker(id, address, listed), channel);
  }

  private void requireIfHolding(Worker known) {
    List<VatId> vats = placement.vatsOn(known.id());
    Predicate<Worker> isIt = worker -> worker.id().equals(known.id());
    if (vats.isEmpty() || find(isIt).isPresent()) {
      return;
    }
    if (find(worker -> worker.address().equals(known.address())).isEmpty()) {
      call(known.address(), false);
    }
    if (find(isIt).isEmpty()) {
      throw new LocalFault("the worker at " + known.address() + ": " + RemoteSite.STRANGER);
    }
  }

  private Optional<Worker> find(Predicate<Worker> test) {
    return present.keySet().stream().filter(test).findFirst();
  }
}
