/** Lets one account send messages in another's name. */
@NullMarked
package org.vatchain.modules.authz;

import org.jspecify.annotations.NullMarked;
