/** Reading what people write, and showing it back to them safely. */
@NullMarked
package org.vatchain.app.text;

import org.jspecify.annotations.NullMarked;
