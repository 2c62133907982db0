/** Reading and writing the small files of a home: whole, durable and, for keys, private. */
@NullMarked
package org.vatchain.testnet.files;

import org.jspecify.annotations.NullMarked;
