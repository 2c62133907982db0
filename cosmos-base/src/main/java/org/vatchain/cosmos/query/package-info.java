/** Routes queries to the modules that answer them. */
@NullMarked
package org.vatchain.cosmos.query;

import org.jspecify.annotations.NullMarked;
