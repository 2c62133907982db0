package org.vatchain.app.swingset;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.Map;
import org.vatchain.worker.javavat.Caller;
import org.vatchain.worker.javavat.JavaVat;
import org.vatchain.worker.javavat.Parameters;
import org.vatchain.worker.javavat.Presence;
import org.vatchain.worker.javavat.Promise;
import org.vatchain.worker.javavat.Remotable;
import org.vatchain.worker.javavat.Resolver;
import org.vatchain.worker.javavat.Table;
import org.vatchain.worker.javavat.Vat;
import org.vatchain.worker.javavat.Watcher;

/** The twin of {@code citizen.js}. */
public final class Citizen implements JavaVat {
  @Override
  public String name() {
    return "citizen";
  }

  @Override
  public Remotable start(Vat vat, Parameters parameters) {
    if (held(vat).get("self").isEmpty()) {
      held(vat).put("self", new Peer());
      held(vat).put("heard", List.of());
      held(vat).put("chain", parameters.chain());
    }
    vat.send(parameters.chain(), "publish", new Desk());
    return new Peer();
  }

  private static Table<Object> held(Vat vat) {
    return vat.table("held", Object.class);
  }

  private static Object expand(Vat vat, Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> expand(vat, item)).toList();
    } else if (value instanceof String text && text.startsWith("$")) {
      List<String> path = Splitter.on('.').splitToList(text.substring(1));
      Object whole = held(vat).get(path.get(0)).orElseThrow();
      return path.size() == 1 ? whole : requireNonNull(((Map<?, ?>) whole).get(path.get(1)));
    }
    return value;
  }

  /** What other vats are given. */
  public record Peer() implements Remotable {
    public void hear(Vat vat, String word) {
      List<?> heard = (List<?>) held(vat).get("heard").orElseThrow();
      held(vat).put("heard", ImmutableList.builder().addAll(heard).add(word).build());
    }

    public void wake(Vat vat, Object time) {
      hear(vat, "wake");
    }
  }

  /** Holds an answer under a name. */
  public record Keep(String name, Resolver done) implements Watcher<Object> {
    @Override
    public Class<Object> valueType() {
      return Object.class;
    }

    @Override
    public void onFulfilled(Vat vat, Object value) {
      held(vat).put(name, value);
      vat.resolve(done, null);
    }
  }

  /** What transactions call. */
  public record Desk() implements Remotable {
    public Map<String, Long> whoAmI(Caller caller) {
      return Map.of("deadline", caller.time() + 10, "next", caller.height() + 1);
    }

    public Object heard(Vat vat, Caller caller) {
      return held(vat).get("heard").orElseThrow();
    }

    public Promise send(Vat vat, Caller caller, String target, String method, List<Object> args) {
      return vat.send(
          (Presence) expand(vat, "$" + target), method, ((List<?>) expand(vat, args)).toArray());
    }

    public void keep(
        Vat vat, Caller caller, String name, String target, String method, List<Object> args) {
      vat.watch(send(vat, caller, target, method, args), new Keep(name, vat.defer()));
    }
  }
}
