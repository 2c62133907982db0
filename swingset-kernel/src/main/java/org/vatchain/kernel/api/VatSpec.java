package org.vatchain.kernel.api;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.worker.protocol.VatId;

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

  public VatSpec withParameters(String json) {
    return new VatSpec(name, code, json, chainAccess, critical, keepsHistory);
  }

  /** Refuses a name that a user may not choose. Stored ones are not checked. */
  @CanIgnoreReturnValue
  public static String checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new BadInput(
          "a vat's name is a letter and then up to 63 letters, digits, _ or -, not "
              + Excerpt.quote(name));
    } else if (VatId.parse(name).isPresent()) {
      throw new BadInput("a vat cannot be named " + name + ", which reads as a vat's id");
    }
    return name;
  }
}
