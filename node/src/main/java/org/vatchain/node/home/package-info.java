/** A home as a whole: whether its parts fit, its backups, and the room on its disk. */
@NullMarked
package org.vatchain.node.home;

import org.jspecify.annotations.NullMarked;
