package org.vatchain.kernel.state;

import java.util.List;

/**
 * The methods of a published object that take coins.
 *
 * @param local from this chain's accounts
 * @param foreign from other chains, whose senders cannot be paid as an account can
 */
public record Payable(List<String> local, List<String> foreign) {}
