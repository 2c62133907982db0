package org.vatchain.app.sdk;

import java.util.function.Consumer;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.store.State;
import org.vatchain.kernel.api.Action;

/**
 * What a message works with. If any message of its transaction fails, all of it is dropped.
 *
 * @param signer has signed the transaction, and is the one that the message names
 * @param actionId names the action that this message may queue
 * @param actions takes an action for the kernel, which EndBlock submits
 */
public record MessageContext(
    State state,
    GasMeter gas,
    Events events,
    BlockTime block,
    Address signer,
    String actionId,
    Consumer<Action> actions) {}
