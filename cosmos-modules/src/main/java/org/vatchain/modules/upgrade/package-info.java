/** Plans by which a chain changes its release at an agreed height. */
@NullMarked
package org.vatchain.modules.upgrade;

import org.jspecify.annotations.NullMarked;
