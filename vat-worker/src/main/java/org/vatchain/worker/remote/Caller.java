package org.vatchain.worker.remote;

import java.util.List;

/**
 * A node in one of its runs, as it presents itself to a host.
 *
 * @param node random, and made once for a home
 * @param epoch counts the node's starts
 * @param nonce random, so that two copies of a home cannot share an epoch
 * @param temporary whether its state ends with this run, so that a host need not keep its vats
 * @param engines as {@link Engines} describes them
 */
public record Caller(
    String node, long epoch, String nonce, boolean temporary, List<String> engines) {}
