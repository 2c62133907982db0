/** The Cosmos SDK's conventions, which every module shares: error codes, gas and events. */
@NullMarked
package org.vatchain.cosmos.sdk;

import org.jspecify.annotations.NullMarked;
