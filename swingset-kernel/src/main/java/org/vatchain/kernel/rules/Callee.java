package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.cdp.text.Json;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.TrialResult;
import org.vatchain.kernel.api.TrialResult.Verdict;
import org.vatchain.kernel.state.KernelPromise.Audience;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.Trial;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.Workers;

/**
 * What a vat had published after some block, and all else that it takes to try calls on a copy.
 *
 * @param step the last that the kernel had collected from the vat
 * @param hash the vat's hash after it
 * @param serial the last number that the kernel had given to a promise
 */
public record Callee(
    VatId vat, long step, Hash hash, ObjectRef published, long serial, long timeMillis) {
  /** Nothing unless a living vat of that name has published an object. */
  public static Optional<Callee> find(KernelState state, String name) {
    ObjectRef published = state.published.get(name);
    VatId id = state.vatsByName.get(name);
    if (published == null || id == null || !state.vat(id).isAlive()) {
      return Optional.empty();
    }
    VatState vat = state.vat(id);
    return Optional.of(
        new Callee(
            id,
            vat.collectedStep.get(),
            vat.hash.require(),
            published,
            state.serial.get(),
            state.timeMillis.get()));
  }

  /**
   * Gives each call its first delivery, in order. There are fewer results than calls if the trial
   * was cut short.
   */
  public List<TrialResult> tryCalls(List<Action.Call> calls, long computronsMax, Workers workers) {
    List<VatInput> inputs = new ArrayList<>();
    Map<Integer, String> refusals = new HashMap<>();
    for (int i = 0; i < calls.size(); i++) {
      try {
        PromiseRef result = new PromiseRef(0, serial + 1 + i);
        Delivery delivery = TransactionCall.of(calls.get(i)).deliveryTo(published, result);
        inputs.add(new VatInput(timeMillis, computronsMax, delivery));
      } catch (BadInput refusal) {
        refusals.put(i, requireNonNull(refusal.getMessage()));
      }
    }
    Iterator<Trial.Output> outputs =
        inputs.isEmpty()
            ? Collections.emptyIterator()
            : workers.runOnCopy(new Trial(vat, step, hash, inputs)).iterator();
    List<TrialResult> results = new ArrayList<>();
    for (Action.Call call : calls) {
      String refusal = refusals.get(results.size());
      if (refusal != null) {
        results.add(new TrialResult(rejection(call, refusal), refusal, 0, List.of()));
      } else if (outputs.hasNext()) {
        results.add(judge(call, outputs.next(), computronsMax));
      } else {
        break;
      }
    }
    return results;
  }

  private static TrialResult judge(Action.Call call, Trial.Output output, long computronsMax) {
    Resolution answer = output.answer();
    Verdict verdict;
    String result;
    if (answer != null) {
      result = Answers.word(Audience.CHAIN, answer.rejected(), answer.data());
      verdict = answer.rejected() ? rejection(call, result) : Verdict.FULFILLED;
    } else if (output.outcome() instanceof Outcome.Undone undone) {
      result = Answers.word(Audience.CHAIN, true, undone.reason());
      verdict =
          output.computrons() > computronsMax ? Verdict.OUT_OF_COMPUTRONS : rejection(call, result);
    } else if (output.outcome() instanceof Outcome.Ended) {
      result = Router.VAT_TERMINATED;
      verdict = Verdict.REJECTED;
    } else {
      result = "";
      verdict = Verdict.UNANSWERED;
    }
    return new TrialResult(
        verdict, result, Math.min(output.computrons(), computronsMax), output.errors());
  }

  /**
   * Only its words tell of a missing method: JavaScript's have the whole name, and ours its start.
   */
  private static Verdict rejection(Action.Call call, String reason) {
    return Stream.of(Json.string(call.method()), Excerpt.quote(call.method()))
            .anyMatch(name -> reason.startsWith("target has no method " + name))
        ? Verdict.NO_SUCH_METHOD
        : Verdict.REJECTED;
  }
}
