/** A vat's code as a user names it, and {@code vatd bundle}. */
@NullMarked
package org.vatchain.cli.code;

import org.jspecify.annotations.NullMarked;
