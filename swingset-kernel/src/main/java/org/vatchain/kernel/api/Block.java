package org.vatchain.kernel.api;

import java.util.List;

/**
 * The input of one kernel step. The first step's block holds the {@link Action.Genesis}.
 *
 * @param timeMillis the consensus time, since 1970
 */
public record Block(long height, long timeMillis, List<Action> actions) {}
