package org.vatchain.app.testing;

import java.util.List;
import java.util.Map;
import org.vatchain.worker.javavat.Caller;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Promise;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Vat;

/** A vat that does with the chain whatever its caller says. */
public final class Teller implements JavaVat {
  @Override
  public String name() {
    return "teller";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    vat.send(
        parameters.chain(),
        "publish",
        new Desk(parameters.chain()),
        Map.of("payable", List.of("whoAmI", "count", "refuse", "hang", "pay", "ask")));
    return new Root();
  }

  public record Root() implements Remotable {}

  public record Money(String denom, String amount) {}

  public record Customer(String sender, List<Money> funds) {}

  public record Desk(Presence chain) implements Remotable {
    public Customer whoAmI(Customer customer) {
      return customer;
    }

    public long count(Vat vat, Caller caller) {
      long count = vat.table("counts", Long.class).get("count").orElse(0L) + 1;
      vat.table("counts", Long.class).put("count", count);
      return count;
    }

    public void refuse(Caller caller) {
      Refusal.unless(false, "the teller says no");
    }

    public void hang(Vat vat, Caller caller) {
      vat.defer();
    }

    public void say(Vat vat, Caller caller, String text) {
      vat.log(text);
    }

    public Promise pay(Vat vat, Caller caller, String to, List<Money> coins) {
      return vat.send(chain, "pay", to, coins);
    }

    public Promise ask(Vat vat, Caller caller, String method, List<String> args) {
      return vat.send(chain, method, args.toArray());
    }
  }
}
