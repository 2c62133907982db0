package org.vatchain.xs.liveslots;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.LocalFault;
import org.vatchain.worker.protocol.VatId;
import org.vatchain.xs.process.EngineListener;
import org.vatchain.xs.process.XsFault;
import org.vatchain.xs.process.XsProcess;

/**
 * Repeats a vat's transcript on its engine. A replay that strays is this node's fault, since the
 * original was agreed on.
 */
record TranscriptReplay(VatId vat, XsProcess process) {
  void run(Iterator<Bytes> transcript) {
    transcript.forEachRemaining(entry -> repeat(TranscriptEntry.CODEC.decode(entry)));
  }

  private void repeat(TranscriptEntry original) {
    Iterator<Bytes> answers = original.answers().iterator();
    Conversation conversation =
        new Conversation(
            EngineListener.answering(
                question -> {
                  if (!answers.hasNext()) {
                    throw strayed(original, "it also asked " + Bytes.wrap(question));
                  }
                  return answers.next();
                }),
            alreadyCharged -> {});
    try {
      TranscriptEntry repeat =
          conversation.hold(process, original.command(), original.computronsMax());
      if (repeat.said() != original.said()) {
        throw strayed(original, "it made other syscalls");
      } else if (repeat.computrons() != original.computrons()) {
        throw strayed(
            original,
            "it took " + repeat.computrons() + " computrons, not " + original.computrons());
      }
    } catch (XsFault fault) {
      throw strayed(original, requireNonNull(fault.getMessage()));
    }
  }

  private LocalFault strayed(TranscriptEntry original, String how) {
    return new LocalFault(
        vat + " strayed from its transcript at " + original.command() + ": " + how);
  }
}
