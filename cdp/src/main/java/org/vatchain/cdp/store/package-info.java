/**
 * The hashed store that a vat and the kernel each keep: keys and values, journals and checkpoints
 * under one hash per step, with the step log that lets steps be replayed and undone.
 */
@NullMarked
package org.vatchain.cdp.store;

import org.jspecify.annotations.NullMarked;
