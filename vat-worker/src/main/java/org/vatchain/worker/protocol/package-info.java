/** What the kernel and a vat's worker say to each other. All of it is in kernel references. */
@NullMarked
package org.vatchain.worker.protocol;

import org.jspecify.annotations.NullMarked;
