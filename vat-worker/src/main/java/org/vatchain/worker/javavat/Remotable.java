package org.vatchain.worker.javavat;

/**
 * An object that other vats can call. It is a public record: its components say which object it is,
 * and equal records are the same object. It outlives restarts and upgrades.
 *
 * <p>Every public instance method that the record declares can be called, except its accessors. A
 * first parameter of type {@link Vat} is supplied, and the arguments are converted to the other
 * parameters' types; one that is {@code @Nullable} may be left out. A method that throws rejects
 * the call, and all that it did is undone.
 */
public interface Remotable {}
