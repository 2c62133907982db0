/** {@code vatd snapshots}. */
@NullMarked
package org.vatchain.cli.snapshots;

import org.jspecify.annotations.NullMarked;
