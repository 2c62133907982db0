package org.vatchain.xs.vat;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Promise;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Resolver;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.Watcher;
import org.vatchain.worker.javavat.runtime.JavaVersion;
import org.vatchain.worker.protocol.Program;

/** A Java vat that uses every part of the API. */
public final class Clerk implements JavaVat {
  public static final WorkerVersion VERSION = new JavaVersion(List.of(new Clerk()));
  public static final Program PROGRAM = new Program(Program.JAVA_1, "clerk", null);

  @Override
  public String name() {
    return "clerk";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    return new Root();
  }

  public enum Size {
    SMALL
  }

  public record Order(String item, BigInteger amount, List<Size> sizes, @Nullable String note) {}

  public record Ticket(String name) implements Remotable {
    public String read() {
      return name;
    }
  }

  public record Doubler(Resolver answer) implements Watcher<Long> {
    @Override
    public Class<Long> valueType() {
      return Long.class;
    }

    @Override
    public void onFulfilled(Vat vat, Long value) {
      vat.resolve(answer, 2 * value);
    }

    @Override
    public void onRejected(Vat vat, Object reason) {
      vat.reject(answer, "no number");
    }
  }

  public record Adder() implements Watcher<Long> {
    @Override
    public Class<Long> valueType() {
      return Long.class;
    }

    @Override
    public void onFulfilled(Vat vat, Long amount) {
      vat.log("the total is " + new Root().add(vat, amount));
    }

    @Override
    public void onRejected(Vat vat, Object reason) {}
  }

  public record Root() implements Remotable {
    public long add(Vat vat, long amount) {
      long total = vat.table("totals", Long.class).get("").orElse(0L) + amount;
      vat.table("totals", Long.class).put("", total);
      Refusal.unless(amount > 0, "the amount must be positive");
      return total;
    }

    public Order echo(Order order) {
      return order;
    }

    public Ticket ticket(String name) {
      return new Ticket(name);
    }

    public String redeem(Ticket ticket) {
      return ticket.name();
    }

    public void keep(Vat vat, Object value) {
      vat.table("kept", Object.class).put("", value);
    }

    public Object kept(Vat vat) {
      return vat.table("kept", Object.class).get("").orElseThrow();
    }

    public void twice(Vat vat, Presence source) {
      vat.watch(vat.send(source, "get"), new Doubler(vat.defer()));
    }

    public void addLater(Vat vat, Presence source) {
      vat.watch(vat.send(source, "get"), new Adder());
    }

    public Promise forward(Vat vat, Presence source) {
      return vat.send(source, "get");
    }

    public void spin(Vat vat) {
      for (long i = 0; ; i++) {
        vat.table("spun", Long.class).put("", i);
      }
    }
  }
}
