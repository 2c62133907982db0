package org.vatchain.xs.process;

/**
 * What one command gave.
 *
 * @param result the supervisor's JSON, such as {@code ["ok",null,null]}
 * @param computrons all the work of the command, the same on every replica. Unlike Agoric's count,
 *     it includes what liveslots runs with the meter off: unmarshalling and {@code
 *     bringOutYourDead}
 */
@SuppressWarnings("ArrayRecordComponent") // Parsed at once and never compared.
public record EngineReply(byte[] result, long computrons) {}
