package org.vatchain.node.forensics;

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

    public String tell(Caller caller) {
      return mood;
    }
  }
}
