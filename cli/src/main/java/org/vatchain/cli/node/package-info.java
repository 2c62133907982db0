/** The commands that make a node's home or run vats: init, start, dev, run and comet. */
@NullMarked
package org.vatchain.cli.node;

import org.jspecify.annotations.NullMarked;
