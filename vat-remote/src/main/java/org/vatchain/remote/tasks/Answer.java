package org.vatchain.remote.tasks;

/** A reply to a {@link Call}, or a notice of completion, which reads as a reply to Retrieve. */
public record Answer(int index, long serial, Reply reply) {}
