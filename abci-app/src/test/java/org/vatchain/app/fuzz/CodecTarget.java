package org.vatchain.app.fuzz;

import static com.google.common.base.Preconditions.checkState;

import java.util.List;
import java.util.stream.IntStream;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.Block;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Hold;
import org.vatchain.worker.protocol.Holding;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.VatInput;
import org.vatchain.worker.protocol.VatOutput;

/** A value has one encoding, so whatever decodes must encode to the same bytes. */
final class CodecTarget implements Target {
  private static final List<Record> SAMPLES =
      List.of(
          new Block(7, 9000, List.of(new Action.Call("A/0", "counter", "añadir", "{}", "[1]"))),
          new VatInput(
              1,
              2,
              new Delivery.Deliver(
                  new Message(
                      new Kref.ObjectRef(1, 0), CapData.of("🌍\ud800"), new Kref.PromiseRef(0, 3)),
                  true)),
          new VatOutput(
              List.of(new Holding(new Kref.ObjectRef(1, 1), Hold.EXPORTED)),
              List.of(new Effect.Subscribe(new Kref.PromiseRef(1, 2))),
              List.of(),
              Outcome.DONE,
              5,
              List.of(new VatOutput.ConsoleLine("log", "hello"))));

  @Override
  public List<byte[]> seeds() {
    return IntStream.range(0, SAMPLES.size())
        .mapToObj(way -> Target.via(way, codec(way).encode(SAMPLES.get(way)).array()))
        .toList();
  }

  @Override
  public void parse(byte[] input) {
    Codec<Record> codec = codec(Target.wayOf(input, SAMPLES.size()));
    Bytes encoded = Bytes.wrap(Target.contentOf(input));
    checkState(codec.encode(codec.decodeUntrusted(encoded)).equals(encoded), "a second encoding");
  }

  @SuppressWarnings("unchecked") // It is given only its own sample, and what it decoded.
  private static Codec<Record> codec(int way) {
    return (Codec<Record>) Codec.of(SAMPLES.get(way).getClass());
  }
}
