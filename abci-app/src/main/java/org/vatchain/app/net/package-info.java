/** What the node's servers have in common. */
@NullMarked
package org.vatchain.app.net;

import org.jspecify.annotations.NullMarked;
