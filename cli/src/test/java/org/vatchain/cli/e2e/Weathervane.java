package org.vatchain.cli.e2e;

import org.vatchain.worker.javavat.Caller;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Vat;

/** A vat that breaks the rules: what it stores depends on its node's environment. */
public final class Weathervane implements JavaVat {
  static final String VARIABLE = "WIND";

  @Override
  public String name() {
    return "weathervane";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    vat.send(parameters.chain(), "publish", new Vane());
    return new Root();
  }

  public record Root() implements Remotable {}

  public record Vane() implements Remotable {
    public void note(Vat vat, Caller caller, String day) {
      vat.table("wind", String.class).put(day, System.getenv(VARIABLE));
    }
  }
}
