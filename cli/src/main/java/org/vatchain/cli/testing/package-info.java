/** {@code vatd test}: a contract's tests run in Node.js, on chains that this process keeps. */
@NullMarked
package org.vatchain.cli.testing;

import org.jspecify.annotations.NullMarked;
