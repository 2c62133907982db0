package org.vatchain.app.swingset;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.sdk.Events;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.kernel.api.Report;

/** The event {@code vat_outcome}, for each action that settles in one block. */
final class OutcomeEvents {
  /** A longer result is left to the query, so that a block's events stay small. */
  private static final int RESULT_CHARS_MAX = 4096;

  /** What a message posts with its action. A vat or a method that it lacks is empty. */
  record Subject(String actionId, String sender, String vat, String method) {}

  /** By action, for those that outlast their first block. The others cost no write. */
  private static final StoreMap<Subject> WAITING =
      StoreMap.of(Mirror.STORE, "subject/", Subject.class);

  private final Context context;
  private final Map<String, Subject> fresh = new LinkedHashMap<>();

  /** Takes the subjects that the block's messages have posted. */
  OutcomeEvents(Context context) {
    this.context = context;
    context.collect(Subject.class).forEach(subject -> fresh.put(subject.actionId, subject));
  }

  /** The attributes that name an action's message, if a transaction brought it. */
  static List<Object> messageOf(String actionId) {
    List<String> parts = Splitter.on('/').splitToList(actionId);
    return parts.size() < 2 || parts.get(0).equals("block")
        ? List.of()
        : List.of("tx_hash", parts.get(0), "msg_index", new Events.Unindexed(parts.get(1)));
  }

  void announce(Report.Settled report, Outcomes.Duty duty) {
    List<Object> attributes = new ArrayList<>(messageOf(report.id()));
    // An action that release 0.1.0 queued has none.
    take(report.id())
        .ifPresent(
            subject ->
                ImmutableMap.of(
                        "sender", subject.sender, "vat", subject.vat, "method", subject.method)
                    .forEach(
                        (key, value) -> {
                          if (!value.isEmpty()) {
                            Collections.addAll(attributes, key, value);
                          }
                        }));
    Collections.addAll(attributes, "state", report.fulfilled() ? "fulfilled" : "rejected");
    if (report.result().length() <= RESULT_CHARS_MAX) {
      Collections.addAll(attributes, "result", new Events.Unindexed(report.result()));
    }
    if (duty instanceof Outcomes.Duty.Kept funds) {
      Collections.addAll(attributes, "kept_funds", new Events.Unindexed(funds.coins()));
    } else if (duty instanceof Outcomes.Duty.Escrowed funds) {
      Collections.addAll(attributes, "refunded_funds", new Events.Unindexed(funds.coins()));
    }
    context.events().emit("vat_outcome", attributes.toArray());
  }

  /** Stores the subjects of this block's actions that have not settled. */
  void keepTheRest() {
    fresh.forEach((id, subject) -> WAITING.put(context.state(), Bytes.of(id), subject));
  }

  private Optional<Subject> take(String actionId) {
    if (fresh.containsKey(actionId)) {
      return Optional.of(fresh.remove(actionId));
    }
    Optional<Subject> stored = WAITING.find(context.state(), Bytes.of(actionId));
    stored.ifPresent(found -> WAITING.remove(context.state(), Bytes.of(actionId)));
    return stored;
  }
}
