package org.vatchain.app.fuzz;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.stream.Stream;
import org.vatchain.cdp.BadInput;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.passable.Smallcaps;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Kref;

/** What a vat passes, and the plain JSON that a user does. What one vat reads, the next can. */
final class SmallcapsTarget implements Target {
  private static final List<Kref> SLOTS =
      List.of(new Kref.ObjectRef(1, 0), new Kref.PromiseRef(1, 1));

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "#[\"greet\",[\"!$5\",\"+12\",\"-0\",\"%tag\",\"#NaN\",\"$0.Alleged: x\",\"&1\",\"$0\"]]",
            "#{\"#tag\":\"copySet\",\"payload\":[{\"#error\":\"no\",\"name\":\"TypeError\"}]}",
            "#{\"!#a\":1.5e300,\"b\":[null,true,\"\\ud800\"]}",
            "[{\"amount\": 12.5e99999, \"#to\": \"$0\"}, -1]")
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  @Override
  public void parse(byte[] input) {
    String text = new String(input, UTF_8);
    Object value =
        text.startsWith("#") ? Smallcaps.decode(text, SLOTS) : PlainJson.parse(text, "the text");
    CapData written = CapData.of(value);
    try {
      checkState(CapData.of(written.decode()).equals(written), "it changes when it is passed on");
    } catch (BadInput e) {
      throw new IllegalStateException("what was written cannot be read", e);
    }
    checkState(!PlainJson.write(value).isEmpty());
  }
}
