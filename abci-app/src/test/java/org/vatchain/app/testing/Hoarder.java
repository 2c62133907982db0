package org.vatchain.app.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.SplittableRandom;
import org.vatchain.worker.javavat.Caller;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Vat;

/** A vat that fills its vatstore with seeded random text, under keys in no order. */
public final class Hoarder implements JavaVat {
  public static final int VALUE_BYTES = 1000;

  private static final byte[] ALPHABET =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789 .".getBytes(US_ASCII);

  @Override
  public String name() {
    return "hoarder";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    vat.send(parameters.chain(), "publish", new Hoard());
    return new Root();
  }

  public record Root() implements Remotable {}

  public record Hoard() implements Remotable {
    public void add(Vat vat, Caller caller, long seed, int count) {
      SplittableRandom random = new SplittableRandom(seed);
      byte[] text = new byte[VALUE_BYTES];
      for (int i = 0; i < count; i++) {
        String key = Long.toHexString(random.nextLong());
        random.nextBytes(text);
        for (int at = 0; at < text.length; at++) {
          text[at] = ALPHABET[text[at] & 63];
        }
        vat.table("hoard", String.class).put(key, new String(text, US_ASCII));
      }
    }

    /** The start of the first value that {@link #add} made from a seed. */
    public String first(Vat vat, Caller caller, long seed) {
      String key = Long.toHexString(new SplittableRandom(seed).nextLong());
      return vat.table("hoard", String.class).get(key).orElseThrow().substring(0, 20);
    }
  }
}
