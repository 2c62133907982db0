package org.vatchain.cli.tx;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Longs;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.Session;
import org.vatchain.cli.code.VatCode;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.cli.terminal.OutcomeText;
import org.vatchain.cli.terminal.Output;
import org.vatchain.client.grpc.BundleUpload;
import org.vatchain.client.grpc.ConsoleReader;
import org.vatchain.client.grpc.TxCourier;
import org.vatchain.client.grpc.TxPricer;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.proto.tx.TxResponse;
import org.vatchain.proto.v1.QueryConsoleResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.worker.bundle.Bundle;

/** One {@code vatd tx} under way: it sends the message, and shows what came of it. */
final class TxSession {
  /** What becomes of the transaction. */
  enum Manner {
    WAIT,
    DETACH,
    GENERATE
  }

  private final Session session;
  private final String from;
  private final TxTerms terms;
  private final OnBehalf onBehalf;
  private final Manner manner;
  private final Output output;

  /** Unlocks the key, which a transaction that is only generated never needs. */
  private final Supplier<TxSender> sender;

  /** What must go before the command's own messages, in the same transaction. */
  private final List<Message> prelude = new ArrayList<>();

  TxSession(
      Session session,
      String from,
      TxTerms terms,
      OnBehalf onBehalf,
      Manner manner,
      Output output) {
    this.session = session;
    this.from = from;
    this.terms = terms;
    this.onBehalf = onBehalf;
    this.manner = manner;
    this.output = output;
    sender = Suppliers.memoize(() -> new TxSender(session.node(), session.key(from), terms));
  }

  Session session() {
    return session;
  }

  Output output() {
    return output;
  }

  /** In whose name the command's messages are. */
  Address address() {
    return onBehalf.principal(session).orElseGet(() -> session.address(from));
  }

  String signer() {
    return address().toString();
  }

  /** Sees to it that the chain has the code by the time of the next message. */
  void install(VatCode code) {
    Bundle bundle = code.bundle().orElse(null);
    if (bundle != null && isPlain()) {
      Activity.now("installing the code");
      BundleUpload.install(session.node(), sender.get(), bundle);
    } else if (bundle != null && !session.node().vats().isInstalled(bundle.id())) {
      prelude.add(BundleUpload.whole(address(), bundle));
    }
  }

  void installAlone(Bundle bundle) {
    if (isPlain()) {
      BundleUpload.install(session.node(), sender.get(), bundle);
      output.print(Json.object().put("bundleId", bundle.id()), bundle.id());
    } else {
      send(BundleUpload.whole(address(), bundle));
    }
  }

  /** Sends messages that are done once they are in a block. */
  void send(Message... messages) {
    switch (manner) {
      case WAIT -> output.print(receipt(commit(messages)));
      case DETACH ->
          output.print(Json.object().put("txHash", sender.get().broadcast(all(messages))));
      case GENERATE -> new TxFiles().print(draft(messages).tx());
    }
  }

  /**
   * Sends a message that gives a vat work, and waits for the outcome. What the vat logged meanwhile
   * goes to stderr, and a rejection fails the command.
   *
   * @param asText how to put the result for a person
   */
  void act(Message message, String vat, Function<JsonNode, String> asText) {
    if (manner != Manner.WAIT || onBehalf.proposes()) {
      send(message);
      return;
    }
    TxResponse committed = commit(message);
    Activity.now("waiting for vat " + vat + " to answer");
    QueryOutcomeResponse outcome =
        onBehalf.usesGrant()
            ? new TxCourier(session.node(), terms).outcomeOf(committed, prelude.size())
            : sender.get().outcomeOf(committed);
    showConsole(vat, outcome);
    OutcomeText.show(outcome, receipt(committed), asText, output);
  }

  /** Whether the signer sends in its own name, and so may take several transactions. */
  private boolean isPlain() {
    return manner != Manner.GENERATE && !onBehalf.proposes() && !onBehalf.usesGrant();
  }

  private Message[] all(Message... own) {
    List<Message> messages = ImmutableList.<Message>builder().addAll(prelude).add(own).build();
    return onBehalf.wrap(messages, session.address(from)).toArray(Message[]::new);
  }

  private TxDraft draft(Message... messages) {
    try {
      return new TxPricer(session.node(), terms)
          .draft(List.of(all(messages)), session.address(from), () -> session.multisig(from));
    } catch (BadInput refusal) {
      throw terms.gas() == null
          ? new BadInput(refusal.getMessage() + "; with --gas N it is not simulated", refusal)
          : refusal;
    }
  }

  private TxResponse commit(Message... messages) {
    TxSender unlocked = sender.get();
    Activity.now("waiting for a block");
    return unlocked.commit(all(messages));
  }

  private void showConsole(String vat, QueryOutcomeResponse outcome) {
    for (QueryConsoleResponse.Line line : consoleOf(vat)) {
      if (line.getHeight() >= outcome.getQueuedHeight()
          && line.getHeight() <= outcome.getSettledHeight()) {
        System.err.println(OutcomeText.consoleLine(line));
      }
    }
  }

  /** It is no part of the outcome, which a failure to read it must not hide. */
  private List<QueryConsoleResponse.Line> consoleOf(String vat) {
    try {
      return new ConsoleReader(session.node(), session.monitor()).linesOrErrors(vat);
    } catch (BadInput | LocalFault notShown) {
      return List.of();
    }
  }

  static ObjectNode receipt(TxResponse committed) {
    ObjectNode receipt =
        Json.object()
            .put("txHash", committed.getTxhash())
            .put("height", committed.getHeight())
            .put("gasUsed", committed.getGasUsed());
    committed.getEventsList().stream()
        .filter(event -> event.getType().equals("submit_proposal"))
        .flatMap(event -> event.getAttributesList().stream())
        .filter(attribute -> attribute.getKey().equals("proposal_id"))
        .forEach(id -> receipt.put("proposalId", Longs.tryParse(id.getValue())));
    return receipt;
  }
}
