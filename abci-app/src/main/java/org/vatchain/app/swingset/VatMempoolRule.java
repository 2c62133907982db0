package org.vatchain.app.swingset;

import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.MempoolRule;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.modules.authority.Authority;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgUpgrade;

/** Holds back calls and bundles that there is no room for, and code that this node lacks. */
record VatMempoolRule(Authority authority, KernelPort kernel) implements MempoolRule {

  @Override
  public Optional<SdkError> refusal(Transaction.Decoded tx, StateView committed) {
    Address address = authority.address(committed);
    // It could only fail, yet a node that lacks the Java vat would vote against its block.
    if (tx.allMessages()
        .anyMatch(each -> !javaVatOf(each.message()).isEmpty() && !mayRunJava(tx, each, address))) {
      return Optional.of(ErrorCode.UNAUTHORIZED.because("only the authority may run a Java vat"));
    }
    // No price would get it into a block.
    long actions = Admission.room(tx, address);
    return missingCode(tx)
        .or(() -> Admission.overflow(0, actions, SwingsetParams.CURRENT.get(committed).kernel()));
  }

  @Override
  public Lines linesAfter(StateView committed) {
    return new VatLines(committed, authority.address(committed));
  }

  @Override
  public List<Room> roomsAfter(StateView committed) {
    Address address = authority.address(committed);
    return List.of(new QueueRoom(committed, address), new BundleRoom(committed, address));
  }

  @Override
  public boolean canRun(Transaction.Decoded tx) {
    return missingCode(tx).isEmpty();
  }

  static String lacks(String javaVat) {
    return "this node has no Java vat named " + Text.quote(javaVat);
  }

  /** An authority that has no key, as gov has none, can only be asked in a proposal. */
  private static boolean mayRunJava(
      Transaction.Decoded tx, Transaction.Signed message, Address authority) {
    return Admission.isAuthoritys(tx, message, authority)
        || (message.signer().equals(authority)
            && tx.rules().moduleAccounts().containsKey(authority));
  }

  private Optional<SdkError> missingCode(Transaction.Decoded tx) {
    return tx.allMessages()
        .map(each -> javaVatOf(each.message()))
        .filter(name -> !name.isEmpty() && !kernel.hasJavaVat(name))
        .findFirst()
        .map(name -> ErrorCode.NOT_FOUND.because(lacks(name)));
  }

  private static String javaVatOf(Message message) {
    if (message instanceof MsgDeploy deploy) {
      return deploy.getJava();
    }
    return message instanceof MsgUpgrade upgrade ? upgrade.getJava() : "";
  }
}
