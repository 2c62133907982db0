package org.vatchain.kernel.api;

import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.worker.passable.Excerpt;

/**
 * A vat that the host starts under a name.
 *
 * @param name unique among living named vats; transactions call the vat by it
 * @param parametersJson a plain JSON object
 * @param chainAccess whether the parameters gain {@code chain}, through which a vat publishes
 * @param critical whether the chain halts rather than end this vat
 * @param keepsHistory whether every delivery is kept, for replay-style upgrades
 */
public record VatSpec(
    String name,
    Code code,
    String parametersJson,
    boolean chainAccess,
    boolean critical,
    boolean keepsHistory) {
  private static final Pattern NAME = Pattern.compile("[A-Za-z][A-Za-z0-9_-]{0,63}");

  public VatSpec {
    if (!NAME.matcher(name).matches()) {
      throw new BadInput(
          "a vat's name is a letter and then up to 63 letters, digits, _ or -, not "
              + Excerpt.quote(name));
    }
  }
}
