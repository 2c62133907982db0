/** JSON and quoting. All of consensus reads JSON through {@link JsonReader}. */
@NullMarked
package org.vatchain.cdp.text;

import org.jspecify.annotations.NullMarked;
