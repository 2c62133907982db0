/** The one canonical encoding of everything that is stored or hashed. */
@NullMarked
package org.vatchain.cdp.codec;

import org.jspecify.annotations.NullMarked;
