/** State sync for this application: what a snapshot holds, and when one is taken or restored. */
@NullMarked
package org.vatchain.app.snapshot;

import org.jspecify.annotations.NullMarked;
