/** ICS-23: how the stores are hashed, and a verifier for their proofs. */
@NullMarked
package org.vatchain.cosmos.proof;

import org.jspecify.annotations.NullMarked;
