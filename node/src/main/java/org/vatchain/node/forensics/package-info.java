/** Reads nodes' files, and changes none, to say whether they are sound and where two disagree. */
@NullMarked
package org.vatchain.node.forensics;

import org.jspecify.annotations.NullMarked;
