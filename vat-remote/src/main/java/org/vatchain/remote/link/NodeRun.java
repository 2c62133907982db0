package org.vatchain.remote.link;

import java.util.List;

/**
 * A node in one of its runs, as it presents itself to a worker.
 *
 * @param node random, and made once for a home
 * @param epoch counts the node's starts
 * @param nonce random, so that two copies of a home cannot share an epoch
 * @param temporary whether its state ends with this run, so that a worker need not keep its vats
 * @param engines as {@link Engines} describes them
 */
public record NodeRun(
    String node, long epoch, String nonce, boolean temporary, List<String> engines) {}
