package org.vatchain.worker.javavat;

import org.vatchain.worker.engine.Vref;

/** An object in another vat. It stays valid for as long as a table, object or watcher holds it. */
public record Presence(Vref vref) {}
