/**
 * A vat as a CDP. The worker owns the c-list and translates each delivery at the moment that it
 * runs, so the engine sees a synchronous kernel however far ahead deliveries are submitted.
 */
@NullMarked
package org.vatchain.worker.vat;

import org.jspecify.annotations.NullMarked;
