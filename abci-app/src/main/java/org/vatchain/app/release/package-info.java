/** What this release is made of: its versions and its modules. */
@NullMarked
package org.vatchain.app.release;

import org.jspecify.annotations.NullMarked;
