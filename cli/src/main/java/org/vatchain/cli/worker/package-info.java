/** {@code vatd worker}: hosting vats for a node, and choosing which host has which. */
@NullMarked
package org.vatchain.cli.worker;

import org.jspecify.annotations.NullMarked;
