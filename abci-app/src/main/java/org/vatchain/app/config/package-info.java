/** A node's home directory and its app.toml. Nothing here affects a hash. */
@NullMarked
package org.vatchain.app.config;

import org.jspecify.annotations.NullMarked;
