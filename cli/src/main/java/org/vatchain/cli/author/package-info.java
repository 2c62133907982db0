/** A contract's author at work: {@code vatd new}, and the upgrade on every save. */
@NullMarked
package org.vatchain.cli.author;

import org.jspecify.annotations.NullMarked;
