/** Pays out fees and new coins: rewards, commission and the community pool. */
@NullMarked
package org.vatchain.modules.distribution;

import org.jspecify.annotations.NullMarked;
