/**
 * The host's side of the kernel: messages that queue its actions, and the mirror of its reports.
 */
@NullMarked
package org.vatchain.app.swingset;

import org.jspecify.annotations.NullMarked;
