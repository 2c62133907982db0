/** SQLite files, locks and durable writes: all that touches the disk, behind one seam. */
@NullMarked
package org.vatchain.cdp.disk;

import org.jspecify.annotations.NullMarked;
