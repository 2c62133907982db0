/** The worker version {@code java-1}, which runs Java vats with all their state in the vatstore. */
@NullMarked
package org.vatchain.worker.javavat.runtime;

import org.jspecify.annotations.NullMarked;
