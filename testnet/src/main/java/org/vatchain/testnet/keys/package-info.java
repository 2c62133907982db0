/** Account keys: mnemonics, and the keyring that keeps them on disk. */
@NullMarked
package org.vatchain.testnet.keys;

import org.jspecify.annotations.NullMarked;
