/** What a module is, and how a list of them runs a genesis and a block. */
@NullMarked
package org.vatchain.cosmos.module;

import org.jspecify.annotations.NullMarked;
