package org.example.ballot;

import org.vatchain.worker.javavat.Caller;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;

/** A poll in which each address has one vote. */
public final class Ballot implements JavaVat {
  private static final int CHOICE_CHARS_MAX = 40;

  /** The code's name, as in {@code java:ballot}. */
  @Override
  public String name() {
    return "ballot";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    vat.send(parameters.chain(), "publish", new Box());
    return new Root();
  }

  /** Has nothing to offer to other vats. */
  public record Root() implements Remotable {}

  /** A transaction can call these methods. All their state is in tables. */
  public record Box() implements Remotable {
    public long vote(Vat vat, Caller caller, String choice) {
      Refusal.unless(choice.length() <= CHOICE_CHARS_MAX, "that choice is too long");
      Table<String> votes = vat.table("votes", String.class);
      Refusal.unless(votes.get(caller.sender()).isEmpty(), "you have voted already");
      votes.put(caller.sender(), choice);

      long count = count(vat, caller, choice) + 1;
      counts(vat).put(choice, count);
      return count;
    }

    public long count(Vat vat, Caller caller, String choice) {
      return counts(vat).get(choice).orElse(0L);
    }

    private static Table<Long> counts(Vat vat) {
      return vat.table("counts", Long.class);
    }
  }
}
