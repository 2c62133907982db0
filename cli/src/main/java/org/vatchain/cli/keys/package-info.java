/** {@code vatd keys}. */
@NullMarked
package org.vatchain.cli.keys;

import org.jspecify.annotations.NullMarked;
