package org.vatchain.kernel;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Promise;
import org.vatchain.worker.javavat.Refusal;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Resolver;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.Watcher;

/**
 * A Java vat that acts on a seed: it makes, passes, keeps and drops objects, defers and forwards
 * answers, and fails. Each act causes a few more in other vats, until its depth runs out.
 */
public final class Wanderer implements JavaVat {
  private static final int SLOTS = 4;

  @Override
  public String name() {
    return "wanderer";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    return new Root();
  }

  /** A genesis of vats {@code w0}, {@code w1} and so on, which all know each other. */
  public static Action.Genesis genesis(int count, KernelParams params) {
    List<VatSpec> vats =
        IntStream.range(0, count)
            .mapToObj(
                i -> new VatSpec("w" + i, new Code.Java("wanderer"), "{}", false, false, true))
            .toList();
    return new Action.Genesis(params, List.of(), vats, "w0");
  }

  private static Table<Object> slots(Vat vat) {
    return vat.table("slots", Object.class);
  }

  private static Promise send(Vat vat, Object target, String method, Object... args) {
    return target instanceof Presence other
        ? vat.send(other, method, args)
        : vat.send((Remotable) target, method, args);
  }

  private static Object wander(Vat vat, long seed, int depth, @Nullable Object gift) {
    Random random = new Random(seed);
    String slot = "slot" + random.nextInt(SLOTS);
    List<?> peers = vat.table("peers", List.class).get("").orElseThrow();
    Object answer = new Token(random.nextInt(50));
    Table<Resolver> deferred = vat.table("deferred", Resolver.class);
    switch (random.nextInt(8)) {
      case 0, 1 -> slots(vat).put(slot, gift == null ? answer : gift);
      case 2 -> slots(vat).remove(slot);
      case 3 -> {
        deferred.get("").ifPresent(former -> vat.resolve(former, gift));
        deferred.put("", vat.defer());
      }
      case 4 -> vat.table("notes", String.class).put(slot, "n".repeat(random.nextInt(20_000)));
      default -> {}
    }
    for (int sends = depth == 0 ? 0 : random.nextInt(4); sends > 0; sends--) {
      Object peer = peers.get(random.nextInt(peers.size()));
      Object held = slots(vat).get("slot" + random.nextInt(SLOTS)).orElse(peer);
      Object passed = random.nextBoolean() ? held : new Token(random.nextInt(50));
      Promise result =
          send(vat, random.nextBoolean() ? held : peer, "act", random.nextInt(), depth - 1, passed);
      if (random.nextBoolean()) {
        vat.watch(result, new Keeper(slot));
      } else {
        answer = result;
      }
    }
    Refusal.unless(random.nextInt(12) > 0, "not in the mood");
    return answer;
  }

  /** Code that fails to start. */
  public static final class Stillborn implements JavaVat {
    @Override
    public String name() {
      return "stillborn";
    }

    @Override
    public Remotable start(Vat vat, Parameters parameters) {
      throw new Refusal("not today");
    }
  }

  /** Can be told to act, like a root. */
  public record Token(int number) implements Remotable {
    public Object act(Vat vat, long seed, int depth, @Nullable Object gift) {
      return wander(vat, seed, depth, gift);
    }
  }

  /** Keeps an answer in a slot. */
  public record Keeper(String slot) implements Watcher<Object> {
    @Override
    public Class<Object> valueType() {
      return Object.class;
    }

    @Override
    public void onFulfilled(Vat vat, Object value) {
      if (value instanceof Presence || value instanceof Remotable) {
        slots(vat).put(slot, value);
      }
    }
  }

  /** The root of each wanderer. */
  public record Root() implements Remotable {
    public void bootstrap(Vat vat, Map<String, Object> vats, Object devices) {
      List<Object> peers =
          List.copyOf(Maps.filterKeys(vats, name -> name.startsWith("w")).values());
      peers.forEach(peer -> send(vat, peer, "meet", peers));
    }

    public void meet(Vat vat, List<Object> peers) {
      vat.table("peers", List.class).put("", peers);
    }

    public Object act(Vat vat, long seed, int depth, @Nullable Object gift) {
      return wander(vat, seed, depth, gift);
    }

    /** Lets go of everything but its peers. */
    public void rest(Vat vat) {
      IntStream.range(0, SLOTS).forEach(slot -> slots(vat).remove("slot" + slot));
      vat.table("deferred", Resolver.class).get("").ifPresent(former -> vat.resolve(former, null));
    }
  }
}
