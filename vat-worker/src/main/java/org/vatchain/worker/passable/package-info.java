/**
 * The values that vats pass to each other, and their two encodings: smallcaps between vats, and
 * plain JSON for users.
 *
 * <p>A passable is one of {@code Boolean}, {@code BigDecimal} (a JavaScript number), {@code
 * BigInteger} (a bigint), {@code String}, a {@code List} or a string-keyed {@code Map} of
 * passables, or a {@link org.vatchain.worker.passable.Passable}.
 */
@NullMarked
package org.vatchain.worker.passable;

import org.jspecify.annotations.NullMarked;
