package org.vatchain.worker.javavat;

import java.util.List;

/**
 * The first argument of every call that a transaction makes.
 *
 * @param sender the address that signed the transaction. A method that is published as {@code
 *     ibcPayable} also gets senders of other chains, such as {@code channel-0/cosmos1…}
 * @param funds the coins that came with it, which only a payable method gets
 * @param height that of the block which holds the transaction
 * @param time that block's, in whole seconds since 1970
 */
public record Caller(String sender, List<Funds> funds, long height, long time) {}
