/** Hosts vats in this process. The packages below hold the parts of a worker. */
@NullMarked
package org.vatchain.worker;

import org.jspecify.annotations.NullMarked;
