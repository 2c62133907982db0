package org.vatchain.remote.placement;

import com.google.common.net.HostAndPort;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node's remote workers.
 *
 * @param workers replace those that the home remembers, unless there are none
 * @param tls the directory of the node's certificates
 * @param temporary whether the node's state ends with this run, so that no worker need keep its
 *     vats
 */
public record RemoteOptions(List<HostAndPort> workers, @Nullable Path tls, boolean temporary) {
  /** Vats stay where they are, which in a new home is on this machine. */
  public static final RemoteOptions UNCHANGED = new RemoteOptions(List.of(), null, false);

  public RemoteOptions forTemporaryNode() {
    return new RemoteOptions(workers, tls, true);
  }
}
