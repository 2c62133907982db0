/** What a client believes of a chain without taking a node's word. */
@NullMarked
package org.vatchain.client.trust;

import org.jspecify.annotations.NullMarked;
