package org.vatchain.app.simulation;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.worker.javavat.Caller;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Promise;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.Watcher;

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
    vat.watch(vat.send(parameters.chain(), "getVatAdmin"), new Keep("admin"));
    vat.watch(vat.send(parameters.chain(), "getStorageNode"), new Keep("node"));
    return new Root(parameters.chain());
  }

  private static Table<Presence> kept(Vat vat) {
    return vat.table("kept", Presence.class);
  }

  /** Only a chain with JavaScript vats has the bundle. */
  private static void replaceChild(Vat vat) {
    kept(vat)
        .get("adminNode")
        .ifPresent(node -> vat.send(node, "terminateWithFailure", "replaced"));
    kept(vat)
        .get("admin")
        .ifPresent(admin -> vat.watch(vat.send(admin, "createVatByName", "wanderer"), new Raise()));
  }

  /** Keeps what the chain gives. */
  public record Keep(String name) implements Watcher<Presence> {
    @Override
    public Class<Presence> valueType() {
      return Presence.class;
    }

    @Override
    public void onFulfilled(Vat vat, Presence value) {
      kept(vat).put(name, value);
      if (name.equals("admin")) {
        replaceChild(vat);
      }
    }
  }

  /** What vatAdmin gives for a new vat. */
  public record Child(Presence root, Presence adminNode) {}

  /** Keeps a new child. */
  public record Raise() implements Watcher<Child> {
    @Override
    public Class<Child> valueType() {
      return Child.class;
    }

    @Override
    public void onFulfilled(Vat vat, Child child) {
      kept(vat).put("child", child.root);
      kept(vat).put("adminNode", child.adminNode);
    }
  }

  /** Is one of the wanderers' peers. */
  public record Root(Presence chain) implements Remotable {
    public void meet(Vat vat, List<Object> peers) {
      vat.table("peers", List.class).put("", peers);
    }

    public Promise act(Vat vat, long seed, int depth, @Nullable Object gift) {
      Optional<Presence> bare = kept(vat).get("bare");
      return switch (Math.floorMod(seed, 6)) {
        case 0 -> vat.send(chain, "emit", "act", Map.of("seed", seed));
        case 1 -> vat.send(bare.orElse(chain), "setValue", depth % 2 == 0 ? "" : "at " + depth);
        case 2 -> vat.send(kept(vat).get("node").orElse(chain), "remove");
        default -> vat.send(chain, "setValue", "latest", seed + " at " + depth);
      };
    }
  }

  /** What transactions call. */
  public record Desk() implements Remotable {
    public Promise wander(Vat vat, Caller caller, int seed, int depth) {
      kept(vat)
          .get("node")
          .map(
              node ->
                  vat.send(
                      node, "makeChildNode", "at" + caller.time() % 3, Map.of("sequence", false)))
          .ifPresent(bare -> vat.watch(bare, new Keep("bare")));
      kept(vat).get("child").ifPresent(child -> vat.send(child, "act", seed, 0));
      if (seed % 3 == 0) {
        replaceChild(vat);
      }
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
