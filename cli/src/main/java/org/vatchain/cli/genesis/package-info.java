/** {@code vatd genesis}. */
@NullMarked
package org.vatchain.cli.genesis;

import org.jspecify.annotations.NullMarked;
