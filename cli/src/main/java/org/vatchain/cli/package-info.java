/** The vatd command: its entry point, and the options that its subcommands share. */
@NullMarked
package org.vatchain.cli;

import org.jspecify.annotations.NullMarked;
