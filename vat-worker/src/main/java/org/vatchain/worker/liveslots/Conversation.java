package org.vatchain.worker.liveslots;

import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.worker.engine.Heap;
import org.vatchain.worker.xs.Listener;
import org.vatchain.worker.xs.Reply;
import org.vatchain.worker.xs.XsFault;
import org.vatchain.worker.xs.XsProcess;

/** One command to the engine, live or replayed, as it goes into the transcript. */
final class Conversation implements Listener {
  private final Consumer<byte[]> onTell;
  private final Function<byte[], Bytes> onAsk;
  private final MessageDigest said = Hash.newDigest();
  private final List<Bytes> answers = new ArrayList<>();
  private long answerBytes;
  private byte[] reply = Bytes.EMPTY.array();

  Conversation(Consumer<byte[]> onTell, Function<byte[], Bytes> onAsk) {
    this.onTell = onTell;
    this.onAsk = onAsk;
  }

  TranscriptEntry hold(XsProcess process, Bytes command, long computronsMax) throws XsFault {
    Reply result = process.call(command.array(), computronsMax, this);
    reply = result.result();
    hear(reply);
    return new TranscriptEntry(
        command, computronsMax, answers, Hash.from(said), result.computrons());
  }

  byte[] reply() {
    return reply;
  }

  @Override
  public void tell(byte[] message) {
    hear(message);
    onTell.accept(message);
  }

  @Override
  public byte[] ask(byte[] message) {
    hear(message);
    Bytes answer = onAsk.apply(message);
    // Past this size the step ends with a snapshot, and the entry is never replayed.
    if (answerBytes < Heap.TRANSCRIPT_BYTES_MAX) {
      answers.add(answer);
      answerBytes += answer.size();
    }
    return answer.array();
  }

  /** Each message is one JSON array, so their concatenation is unambiguous. */
  private void hear(byte[] message) {
    said.update(message);
  }
}
