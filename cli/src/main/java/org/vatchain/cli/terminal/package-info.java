/** What vatd shows and asks: results on stdout, logs and prompts on stderr. */
@NullMarked
package org.vatchain.cli.terminal;

import org.jspecify.annotations.NullMarked;
