package org.vatchain.xs.liveslots;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.zip.CRC32C;
import org.vatchain.cdp.Bytes;
import org.vatchain.worker.engine.Heap;
import org.vatchain.xs.process.EngineListener;
import org.vatchain.xs.process.EngineReply;
import org.vatchain.xs.process.XsFault;
import org.vatchain.xs.process.XsProcess;

/** One command to the engine, live or replayed, as it goes into the transcript. */
final class Conversation implements EngineListener {
  private final EngineListener server;
  private final LongConsumer progress;
  private final CRC32C said = new CRC32C();
  private final List<Bytes> answers = new ArrayList<>();
  private long answerBytes;
  private byte[] reply = Bytes.EMPTY.array();

  Conversation(EngineListener server, LongConsumer progress) {
    this.progress = progress;
    this.server = server;
  }

  TranscriptEntry hold(XsProcess process, Bytes command, long computronsMax) throws XsFault {
    EngineReply result = process.call(command.array(), computronsMax, this);
    reply = result.result();
    said.update(reply);
    return new TranscriptEntry(
        command, computronsMax, answers, said.getValue(), result.computrons());
  }

  byte[] reply() {
    return reply;
  }

  @Override
  public void tell(byte[] message) {
    said.update(message);
    server.tell(message);
  }

  @Override
  public void progress(long computrons) {
    progress.accept(computrons);
  }

  @Override
  public byte[] ask(byte[] message) {
    said.update(message);
    byte[] answer = server.ask(message);
    // Past this size the step ends with a snapshot, and the entry is never replayed.
    if (answerBytes < Heap.TRANSCRIPT_BYTES_MAX) {
      answers.add(Bytes.wrap(answer));
      answerBytes += answer.length;
    }
    return answer;
  }
}
