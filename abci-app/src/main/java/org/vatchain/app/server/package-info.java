/** The running application and its listeners. */
@NullMarked
package org.vatchain.app.server;

import org.jspecify.annotations.NullMarked;
