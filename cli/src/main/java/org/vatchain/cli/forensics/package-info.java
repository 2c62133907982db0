/** The commands for a node that disagrees with its network, or may be damaged. */
@NullMarked
package org.vatchain.cli.forensics;

import org.jspecify.annotations.NullMarked;
