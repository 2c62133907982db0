package org.vatchain.worker.javavat;

/**
 * The first argument of every call that a transaction makes.
 *
 * @param sender the address that signed the transaction
 */
public record Caller(String sender) {}
