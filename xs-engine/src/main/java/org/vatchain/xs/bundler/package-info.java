/** Makes bundles from sources, with Node.js. */
@NullMarked
package org.vatchain.xs.bundler;

import org.jspecify.annotations.NullMarked;
