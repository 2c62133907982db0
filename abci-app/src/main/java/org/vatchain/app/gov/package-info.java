/** The gov store: the chain's identity, its parameters and validators, and who may change them. */
@NullMarked
package org.vatchain.app.gov;

import org.jspecify.annotations.NullMarked;
