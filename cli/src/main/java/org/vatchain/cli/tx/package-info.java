/** {@code vatd tx}: signing a transaction, sending it and showing what came of it. */
@NullMarked
package org.vatchain.cli.tx;

import org.jspecify.annotations.NullMarked;
