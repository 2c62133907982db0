package org.vatchain.worker.placement;

import com.google.common.net.HostAndPort;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node's worker hosts.
 *
 * @param hosts replace those that the home remembers, unless there are none
 * @param tls the directory of the node's certificates
 * @param temporary whether the node's state ends with this run, so that no host need keep its vats
 */
public record RemoteOptions(List<HostAndPort> hosts, @Nullable Path tls, boolean temporary) {
  /** Vats stay where they are, which in a new home is on this machine. */
  public static final RemoteOptions UNCHANGED = new RemoteOptions(List.of(), null, false);

  public RemoteOptions forTemporaryNode() {
    return new RemoteOptions(hosts, tls, true);
  }
}
