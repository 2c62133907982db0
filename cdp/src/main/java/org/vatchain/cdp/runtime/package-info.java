/** Turns a transition function and a hashed store into a running CDP. */
@NullMarked
package org.vatchain.cdp.runtime;

import org.jspecify.annotations.NullMarked;
