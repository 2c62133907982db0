/**
 * Turns named artifacts into a snapshot of compressed chunks, and back. It checks a snapshot
 * against its own manifest; whoever reads the artifacts checks them against a trusted hash.
 */
@NullMarked
package org.vatchain.sync;

import org.jspecify.annotations.NullMarked;
