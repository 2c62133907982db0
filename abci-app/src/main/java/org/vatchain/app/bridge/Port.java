package org.vatchain.app.bridge;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.function.Supplier;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.sdk.SdkError;

/** A module's end of the bridge, for the length of one block. */
public interface Port {
  /** Gives the reply as JSON. */
  String answer(JsonNode message);

  /** The block's last message has been answered. */
  default void finish() {}

  /** Rejects a message. Its text enters a vat, and so can change only with the app version. */
  final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Refused(String text) {
      super(text, null, false, false);
    }

    /** Runs {@code work}, and puts {@code text} in place of any error that it is refused with. */
    @CanIgnoreReturnValue
    public static <T> T unlessValid(String text, Supplier<T> work) {
      try {
        return work.get();
      } catch (BadInput | SdkError refused) {
        throw new Refused(text);
      }
    }
  }
}
