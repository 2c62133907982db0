package org.vatchain.node.monitor;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.vatchain.app.chain.CommittedBlock;
import org.vatchain.kernel.api.Report;
import org.vatchain.proto.abci.Event;

/**
 * How an action of the host's ended. A part of its subject that it lacks is empty.
 *
 * @param vat a name or an id
 */
record Settlement(
    String action, boolean fulfilled, String result, String sender, String vat, String method) {
  /** The kernel's reports have the whole results, and the host's events say whose they are. */
  static List<Settlement> allIn(CommittedBlock block) {
    Map<String, Queue<Map<String, String>>> byMessage = new HashMap<>();
    for (Event event : block.events()) {
      if (event.getType().equals("vat_outcome")) {
        Map<String, String> subject = new HashMap<>();
        event.getAttributesList().forEach(each -> subject.put(each.getKey(), each.getValue()));
        String message =
            subject.containsKey("tx_hash")
                ? subject.get("tx_hash") + "/" + subject.get("msg_index")
                : "";
        byMessage.computeIfAbsent(message, unused -> new ArrayDeque<>(1)).add(subject);
      }
    }
    List<Settlement> settlements = new ArrayList<>();
    for (Report.Settled report : Iterables.filter(block.output().reports(), Report.Settled.class)) {
      Queue<Map<String, String>> subjects = byMessage.get(messageOf(report.id()));
      Map<String, String> subject =
          subjects == null || subjects.isEmpty() ? Map.of() : subjects.remove();
      settlements.add(
          new Settlement(
              report.id(),
              report.fulfilled(),
              report.result(),
              subject.getOrDefault("sender", ""),
              subject.getOrDefault("vat", ""),
              subject.getOrDefault("method", "")));
    }
    return settlements;
  }

  /** An action that another message dispatched has that one's id, and more parts. */
  private static String messageOf(String action) {
    return action.startsWith("block/")
        ? ""
        : String.join("/", Iterables.limit(Splitter.on('/').split(action), 2));
  }
}
