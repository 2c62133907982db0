package org.vatchain.app.chain;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.gov.Governance;
import org.vatchain.app.proto.v1.MsgCall;
import org.vatchain.app.proto.v1.MsgDeploy;
import org.vatchain.app.proto.v1.MsgUpgrade;
import org.vatchain.app.sdk.ErrorCode;
import org.vatchain.app.sdk.Refusal;
import org.vatchain.app.store.StateView;
import org.vatchain.app.swingset.Mirror;
import org.vatchain.app.text.Text;
import org.vatchain.app.tx.Transaction;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.javavat.runtime.JavaVersion;

/**
 * What this node keeps out of its mempool and its proposals, though a block may hold it. None of
 * this decides a transaction's result.
 */
final class Screening {
  /** So that the callers of one slow vat cannot use up the backlog that all vats share. */
  private static final int BACKLOG_SHARES = 4;

  private final ImmutableSet<String> javaVats;

  Screening(List<WorkerVersion> versions) {
    javaVats =
        Streams.stream(Iterables.filter(versions, JavaVersion.class))
            .flatMap(version -> version.vatNames().stream())
            .collect(ImmutableSet.toImmutableSet());
  }

  /** Refuses code that would stop this node if a block had it run. */
  Optional<Refusal> missingCode(Transaction.Decoded tx) {
    return tx.messages().stream()
        .map(each -> javaVatOf(each.message()))
        .filter(name -> !name.isEmpty() && !javaVats.contains(name))
        .findFirst()
        .map(name -> ErrorCode.NOT_FOUND.because(lacks(name)));
  }

  /**
   * Refuses a call to a vat whose queue has its share of the backlog, unless the authority sends
   * it.
   */
  Optional<Refusal> busyVat(Transaction.Decoded tx, StateView state) {
    long share = Math.max(1, Governance.PARAMS.get(state).kernel().backlogMax() / BACKLOG_SHARES);
    Address authority = Governance.AUTHORITY.get(state);
    return tx.messages().stream()
        .filter(each -> each.message() instanceof MsgCall && !each.signer().equals(authority))
        .map(each -> ((MsgCall) each.message()).getVat())
        .distinct()
        .filter(
            name ->
                Mirror.findVat(state, name)
                    .filter(vat -> vat.inputQueueLength() >= share)
                    .isPresent())
        .findFirst()
        .map(
            name ->
                ErrorCode.MEMPOOL_FULL.because(
                    "the vat "
                        + Text.quote(name)
                        + " has "
                        + share
                        + " or more deliveries waiting"));
  }

  /** Refuses a genesis that names a Java vat which this node lacks. */
  void requireCode(List<VatSpec> vats) {
    for (VatSpec vat : vats) {
      if (vat.code() instanceof Code.Java java && !javaVats.contains(java.name())) {
        throw new BadInput(lacks(java.name()));
      }
    }
  }

  private static String lacks(String javaVat) {
    return "this node has no Java vat named " + Text.quote(javaVat);
  }

  private static String javaVatOf(Message message) {
    if (message instanceof MsgDeploy deploy) {
      return deploy.getJava();
    }
    return message instanceof MsgUpgrade upgrade ? upgrade.getJava() : "";
  }
}
