/** Account keys: mnemonics, and the keyring that keeps them on disk. */
@NullMarked
package org.vatchain.client.keys;

import org.jspecify.annotations.NullMarked;
