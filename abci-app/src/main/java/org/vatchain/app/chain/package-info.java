/** The replicated state machine: genesis, the phases of a block, commit and recovery. */
@NullMarked
package org.vatchain.app.chain;

import org.jspecify.annotations.NullMarked;
