package org.vatchain.kernel;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;

/** A Java vat with plain loads for the scheduler. */
public final class Load implements JavaVat {
  /** Counts burns as they really run, which no real vat may do. */
  static final AtomicInteger BURNS = new AtomicInteger();

  @Override
  public String name() {
    return "load";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    return new Root();
  }

  /** Vats {@code a}, {@code b}, {@code c} and {@code d}, each of which knows them all. */
  static Action.Genesis genesis(KernelParams params) {
    List<VatSpec> vats =
        Stream.of("a", "b", "c", "d")
            .map(name -> TestChain.spec(name, new Code.Java("load")))
            .toList();
    return new Action.Genesis(params, List.of(), vats, "a");
  }

  static KernelOptions options(KernelOptions base) {
    return TestChain.withJavaVats(base, new Load());
  }

  /** Something to hand out. */
  public record Item(long number) implements Remotable {}

  /** The root of each. */
  public record Root() implements Remotable {
    public void bootstrap(Vat vat, Map<String, Object> vats, Object devices) {
      Stream.of("b", "c", "d").forEach(name -> vat.send((Presence) vats.get(name), "meet", vats));
      meet(vat, vats);
    }

    public void meet(Vat vat, Map<String, Object> vats) {
      Maps.filterValues(vats, Presence.class::isInstance)
          .forEach((name, root) -> peers(vat).put(name, (Presence) root));
    }

    /** Costs a little over this many thousand computrons. */
    public void burn(Vat vat, int thousands) {
      BURNS.incrementAndGet();
      IntStream.range(0, 2 * thousands).forEach(unused -> vat.table("", Long.class).get(""));
    }

    /** Burns in each vat of a route in turn, each call caused by the one before. */
    public Object relay(Vat vat, int thousands, List<String> route) {
      burn(vat, thousands);
      return route.isEmpty()
          ? "arrived"
          : vat.send(
              peers(vat).get(route.get(0)).orElseThrow(),
              "relay",
              thousands,
              route.subList(1, route.size()));
    }

    /** Stores keys, and gives a peer an object for every tenth. */
    public void hoard(Vat vat, long first, int count, String peer) {
      LongStream.range(first, first + count)
          .forEach(key -> vat.table("hoard", Long.class).put("" + key, key));
      List<Item> items =
          LongStream.range(first / 10, (first + count) / 10).mapToObj(Item::new).toList();
      vat.send(peers(vat).get(peer).orElseThrow(), "keep", "" + first, items);
    }

    public void keep(Vat vat, String key, List<Presence> items) {
      vat.table("kept", List.class).put(key, items);
    }

    /** Hands a peer a new object, which it ignores, and has it do the same in return. */
    public void churn(Vat vat, long left, String self, String peer, @Nullable Presence ignored) {
      if (left > 0) {
        vat.send(peers(vat).get(peer).orElseThrow(), "churn", left - 1, peer, self, new Item(left));
      }
    }

    private static Table<Presence> peers(Vat vat) {
      return vat.table("peers", Presence.class);
    }
  }
}
