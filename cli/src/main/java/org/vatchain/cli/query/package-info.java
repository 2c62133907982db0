/** {@code vatd query} and {@code vatd status}: asking a node, and checking its proofs. */
@NullMarked
package org.vatchain.cli.query;

import org.jspecify.annotations.NullMarked;
