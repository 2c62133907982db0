package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.state.Fifo;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.VatId;

/**
 * What vats ask of the host. It serves only so much in a block, shared evenly among their names,
 * and a vat whose requests are left over takes no step until it has caught up.
 */
public record Requests(Core core) {
  /** What a request costs the host, which writes to its Merkle store for it. */
  private static final long COMPUTRONS = 20_000;

  private static final long COMPUTRONS_PER_CHARACTER = 10;

  /** Billed besides, since events stay with their block and in its index for weeks. */
  private static final long KEEPING_COMPUTRONS_PER_CHARACTER = 190;

  private static final long ITEM_BYTES = 256;
  private static final long BYTES_MAX = 64 << 20;
  private static final int REQUEST_CHARACTERS_MAX = 1 << 20;

  /** A name's next request, and what the name will have had of this block once that is served. */
  private record Claim(long share, Report.Request request) {}

  /** Passes a service's call on to the host, and returns {@link Service#LATER}. */
  public Object forward(String vat, String method, List<?> args, ServiceCall call) {
    String argsJson = PlainJson.write(args);
    if (argsJson.length() + method.length() > REQUEST_CHARACTERS_MAX) {
      throw new BadInput(
          "a request to the chain has at most " + REQUEST_CHARACTERS_MAX + " characters");
    }
    add(vat, method, argsJson, call.result(), call.party());
    return Service.LATER;
  }

  /** Queues a request, for which {@code party} pays. The host's answer settles {@code result}. */
  public void add(
      String vat, String method, String argsJson, @Nullable PromiseRef result, String party) {
    KernelState state = core.state();
    long waiting = requireNonNullElse(state.unservedBytes.get(vat), 0L);
    if (waiting >= BYTES_MAX) {
      throw new BadInput("the host has " + BYTES_MAX + " bytes of this vat's requests waiting");
    }
    Report.Request request = new Report.Request(state.serial.add(1), vat, method, argsJson);
    if (result != null) {
      core.references().retain(result);
      state.requests.put(request.request(), result);
    }
    core.accounts()
        .bill(party, costOf(request) + KEEPING_COMPUTRONS_PER_CHARACTER * argsJson.length());
    state.unserved(vat).add(request);
    state.unservedBytes.put(vat, waiting + bytesOf(request));
  }

  /** Reports requests until {@code budget} is spent, in their order. Gives what they cost. */
  @CanIgnoreReturnValue
  long serve(long budget) {
    KernelState state = core.state();
    List<String> names = state.unservedBytes.allKeys();
    List<Report.Request> chosen = choose(names, budget);
    chosen.stream()
        .sorted(Comparator.comparingLong(Report.Request::request))
        .forEachOrdered(core.ledger()::report);

    for (String name : names) {
      boolean behind = !state.unserved(name).isEmpty();

      if (!behind) {
        state.unservedBytes.remove(name);
      }
      VatId id = state.vatsByName.get(name);
      if (id != null && behind != (state.vat(id).awaitsHost.get() != null)) {
        state.vat(id).awaitsHost.set(behind ? true : null);
        core.inputs().touch(state.vat(id));
      }
    }
    return chosen.stream().mapToLong(Requests::costOf).sum();
  }

  boolean areAllServed() {
    return core.state().unservedBytes.firstKeys(1).isEmpty();
  }

  void passOn(Action.Answer answer) {
    PromiseRef result = core.state().requests.remove(answer.request());
    if (result == null) {
      return;
    }
    if (answer.fulfilled()) {
      core.promises().fulfill(result, PlainJson.parse(answer.result(), "the host's answer"));
    } else {
      core.promises().reject(result, answer.result());
    }
    core.references().release(result);
  }

  /** The oldest of all goes first, or small ones could keep a large one waiting for ever. */
  private List<Report.Request> choose(List<String> names, long budget) {
    KernelState state = core.state();
    long oldest =
        names.stream().mapToLong(name -> state.unserved(name).get(0).request()).min().orElse(0);
    Queue<Claim> claims =
        new PriorityQueue<>(
            Comparator.comparingLong(
                    (Claim claim) -> claim.request.request() == oldest ? 0 : claim.share)
                .thenComparingLong(claim -> claim.request.request()));
    names.forEach(name -> claim(name, 0).ifPresent(claims::add));
    List<Report.Request> chosen = new ArrayList<>();
    for (long left = budget; left > 0 && !claims.isEmpty(); ) {
      Claim next = claims.remove();
      String name = next.request.vat();
      chosen.add(state.unserved(name).remove());
      state.unservedBytes.put(name, state.unservedBytes.require(name) - bytesOf(next.request));
      core.ledger().charge(costOf(next.request));
      left -= costOf(next.request);
      claim(name, next.share).ifPresent(claims::add);
    }
    return chosen;
  }

  private Optional<Claim> claim(String name, long served) {
    Fifo<Report.Request> line = core.state().unserved(name);
    return line.isEmpty()
        ? Optional.empty()
        : Optional.of(new Claim(served + costOf(line.get(0)), line.get(0)));
  }

  private static long costOf(Report.Request request) {
    return COMPUTRONS + COMPUTRONS_PER_CHARACTER * request.argsJson().length();
  }

  private static long bytesOf(Report.Request request) {
    return ITEM_BYTES + request.method().length() + request.argsJson().length();
  }
}
