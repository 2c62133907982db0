/**
 * What an operator sees of a running node: the dashboard, the metrics and the health check. It only
 * reads, keeps a bounded memory of the latest blocks, and decides nothing.
 */
@NullMarked
package org.vatchain.node.monitor;

import org.jspecify.annotations.NullMarked;
