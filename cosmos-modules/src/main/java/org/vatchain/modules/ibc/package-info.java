/** IBC's core, as ibc-go v10 has it: light clients, connections, channels and packets. */
@NullMarked
package org.vatchain.modules.ibc;

import org.jspecify.annotations.NullMarked;
