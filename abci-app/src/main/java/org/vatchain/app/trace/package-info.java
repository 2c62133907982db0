/** The delivery log: every step of every vat, written so that two nodes' logs can be compared. */
@NullMarked
package org.vatchain.app.trace;

import org.jspecify.annotations.NullMarked;
