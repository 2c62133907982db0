/** {@code vatd worker}: running vats for a node, and choosing which worker has which. */
@NullMarked
package org.vatchain.cli.worker;

import org.jspecify.annotations.NullMarked;
