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
import org.vatchain.worker.javavat.Resolver;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.Watcher;

/** A Java vat with plain loads for the scheduler. */
public final class Load implements JavaVat {
  /** Counts burns as they really run, which no real vat may do. */
  static final AtomicInteger BURNS = new AtomicInteger();

  static volatile Runnable onBurn = () -> {};

  @Override
  public String name() {
    return "load";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    return new Root();
  }

  /** Vats {@code a}, {@code b}, {@code c} and {@code d}, each of which knows them all. */
  static Action.Genesis genesis(KernelParams params, boolean keepsHistory) {
    List<VatSpec> vats =
        Stream.of("a", "b", "c", "d")
            .map(name -> new VatSpec(name, new Code.Java("load"), "{}", false, false, keepsHistory))
            .toList();
    return new Action.Genesis(params, List.of(), vats, "a");
  }

  static KernelOptions options(KernelOptions base) {
    return TestChain.withJavaVats(base, new Load());
  }

  /** Something to hand out. */
  public record Item(long number) implements Remotable {}

  /** Counts the answers to one wave of calls. */
  public record Wave(Resolver done, long wavesLeft, int size) implements Watcher<Long> {
    void send(Vat vat) {
      List<Presence> workers =
          Stream.of("b", "c", "d").map(name -> Root.peers(vat).get(name).orElseThrow()).toList();
      vat.table("awaited", Integer.class).put("", size);
      IntStream.range(0, size)
          .forEach(i -> vat.watch(vat.send(workers.get(i % 3), "work", i), this));
    }

    @Override
    public Class<Long> valueType() {
      return Long.class;
    }

    @Override
    public void onFulfilled(Vat vat, Long answer) {
      int awaited = vat.table("awaited", Integer.class).get("").orElseThrow() - 1;
      vat.table("awaited", Integer.class).put("", awaited);
      if (awaited == 0 && wavesLeft == 1) {
        vat.resolve(done, "done");
      } else if (awaited == 0) {
        new Wave(done, wavesLeft - 1, size).send(vat);
      }
    }
  }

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
      onBurn.run();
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

    /** Calls the other vats in waves, each of which waits for all the answers to the last. */
    public void fanOut(Vat vat, long waves, int perWave) {
      new Wave(vat.defer(), waves, perWave).send(vat);
    }

    public long work(Vat vat, long sequence) {
      long state = (vat.table("work", Long.class).get("").orElse(1L) * 31 + sequence) % 1_000_003;
      vat.table("work", Long.class).put("", state);
      return state;
    }

    private static Table<Presence> peers(Vat vat) {
      return vat.table("peers", Presence.class);
    }
  }
}
