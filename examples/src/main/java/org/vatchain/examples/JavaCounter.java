package org.vatchain.examples;

import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.Caller;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;

/** A counter that anyone can raise: {@code counter.js}, in Java. */
public final class JavaCounter implements JavaVat {
  @Override
  public String name() {
    return "counter";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    vat.send(parameters.chain(), "publish", new Counter());
    return new Root();
  }

  /** Has nothing to offer to other vats. */
  public record Root() implements Remotable {}

  /** A transaction can call these methods. */
  public record Counter() implements Remotable {
    public long increment(Vat vat, Caller caller, @Nullable Long by) {
      long step = by == null ? 1 : by;
      Refusal.unless(step > 0, "the step must be a positive whole number");
      long count = Math.addExact(read(vat, caller), step);
      counts(vat).put("count", count);
      vat.log(caller.sender() + " raised the count to " + count);
      return count;
    }

    public long read(Vat vat, Caller caller) {
      return counts(vat).get("count").orElse(0L);
    }

    private static Table<Long> counts(Vat vat) {
      return vat.table("counts", Long.class);
    }
  }
}
