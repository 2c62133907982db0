package org.vatchain.node.forensics;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.worker.javavat.Caller;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Vat;

/** A vat that breaks the rules: what it stores and answers depends on the machine. */
public final class Fickle implements JavaVat {
  static volatile String mood = "calm";

  @Override
  public String name() {
    return "fickle";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    vat.send(parameters.chain(), "publish", new Diary());
    return new Root();
  }

  public record Root() implements Remotable {}

  public record Diary() implements Remotable {
    public void write(Vat vat, Caller caller, String day) {
      vat.table("diary", String.class).put(day, day.equals("friday") ? mood : "calm");
    }

    public String read(Vat vat, Caller caller, String day) {
      return vat.table("diary", String.class).get(day).orElseThrow();
    }

    /** Stores what the reader of smallcaps refuses, and reads it back. */
    public void overreach(Vat vat, Caller caller, String how) {
      Object value =
          switch (how) {
            case "bigint" -> BigInteger.TEN.pow(10_001);
            case "number" -> new BigDecimal("1e9999999");
            default -> Stream.<Object>iterate("deep", List::of).skip(300).findFirst().orElseThrow();
          };
      vat.table("limits", Object.class).put(how, value);
      vat.table("limits", Object.class).get(how);
    }

    public String tell(Caller caller) {
      return mood;
    }
  }
}
