package org.vatchain.app.simulation;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.Caller;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Promise;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Vat;

/** Lets transactions set the wanderers off, and lets the wanderers reach the host. */
public final class Gate implements JavaVat {
  @Override
  public String name() {
    return "gate";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    vat.send(
        parameters.chain(), "publish", new Desk(), Map.of("payable", List.of("wander", "hoard")));
    return new Root(parameters.chain());
  }

  /** Is one of the wanderers' peers. */
  public record Root(Presence chain) implements Remotable {
    public void meet(Vat vat, List<Object> peers) {
      vat.table("peers", List.class).put("", peers);
    }

    public Promise act(Vat vat, long seed, int depth, @Nullable Object gift) {
      return vat.send(chain, "setValue", "latest", seed + " at " + depth);
    }
  }

  /** What transactions call. */
  public record Desk() implements Remotable {
    public Promise wander(Vat vat, Caller caller, int seed, int depth) {
      List<?> peers = vat.table("peers", List.class).get("").orElseThrow();
      Object peer = peers.get(Math.floorMod(seed, peers.size()));
      return peer instanceof Presence other
          ? vat.send(other, "act", seed, depth, this)
          : vat.send((Remotable) peer, "act", seed, depth, this);
    }

    /** Enough of these make the vat's store cut a new base. */
    public void hoard(Vat vat, Caller caller, int seed, int size) {
      vat.table("hoard", String.class).put("k" + seed % 3, seed + "h".repeat(size));
    }
  }
}
