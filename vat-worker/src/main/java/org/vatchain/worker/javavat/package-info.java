/**
 * The API for vats that are written in Java and compiled into a chain. Start at {@link
 * org.vatchain.worker.javavat.JavaVat}.
 */
@NullMarked
package org.vatchain.worker.javavat;

import org.jspecify.annotations.NullMarked;
