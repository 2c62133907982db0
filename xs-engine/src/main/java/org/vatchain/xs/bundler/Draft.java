package org.vatchain.xs.bundler;

import java.util.List;
import java.util.function.Supplier;
import org.vatchain.cdp.BadInput;
import org.vatchain.worker.bundle.Bundle;

/**
 * One attempt to bundle a contract that is still being written.
 *
 * @param inputs the author's files; another attempt is due when they change
 * @param bundle gives the bundle, or throws the {@link BadInput} that names the mistake
 */
public record Draft(SourceFiles inputs, Supplier<Bundle> bundle, List<ImportedName> names) {
  /** A name that a module imports, and the file and line where it does. */
  public record ImportedName(String specifier, String name, String place) {}

  public Draft(SourceFiles inputs, Supplier<Bundle> bundle) {
    this(inputs, bundle, List.of());
  }

  /**
   * Puts the file and line before a failure to start, if that is the import of a name that does not
   * exist. None of the module has run by then, so the vat cannot say where.
   */
  public String place(String failure) {
    return names.stream()
        .filter(
            one ->
                failure.endsWith(
                    "'%s' does not provide an export named '%s'"
                        .formatted(one.specifier(), one.name())))
        .map(one -> one.place() + ": " + failure)
        .findFirst()
        .orElse(failure);
  }
}
