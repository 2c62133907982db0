package org.vatchain.xs.bundler;

import java.util.function.Supplier;
import org.vatchain.cdp.BadInput;
import org.vatchain.worker.bundle.Bundle;

/**
 * One attempt to bundle a contract that is still being written.
 *
 * @param inputs the author's files; another attempt is due when they change
 * @param bundle gives the bundle, or throws the {@link BadInput} that names the mistake
 */
public record Draft(SourceFiles inputs, Supplier<Bundle> bundle) {}
