/**
 * The contract of a communicating deterministic process (CDP), and the values and failures that
 * every layer shares.
 */
@NullMarked
package org.vatchain.cdp;

import org.jspecify.annotations.NullMarked;
