package org.vatchain.xs.liveslots;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.JsonText;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatResolution;
import org.vatchain.worker.engine.Vref;
import org.vatchain.worker.protocol.VatId;

/** What the worker says to the supervisor. These bytes reach the heap, and so the vat's hash. */
final class Commands {
  static final Bytes BRING_OUT_YOUR_DEAD = Bytes.of("[\"deliver\",[\"bringOutYourDead\"]]");

  private final StringBuilder json = new StringBuilder(256);

  private Commands() {}

  static Bytes setBundle(VatId vat, Bytes bundle) {
    return Bytes.of("[\"setBundle\",\"" + vat + "\",").concat(bundle).concat(Bytes.of(",{}]"));
  }

  static Bytes startVat(VatData parameters) {
    return deliver("startVat").data(parameters).end("]]");
  }

  static Bytes message(Vref target, VatData methargs, @Nullable Vref result) {
    return deliver("message")
        .text(target.text())
        .raw(",{\"methargs\":")
        .data(methargs)
        .raw(",\"result\":")
        .text(result == null ? null : result.text())
        .end("}]]");
  }

  static Bytes notify(List<VatResolution> resolutions) {
    Commands command = deliver("notify");
    JsonText.join(command.json, '[', resolutions, command::resolution, ']');
    return command.end("]]");
  }

  /** One of dropExports, retireExports and retireImports. */
  static Bytes release(String kind, List<Vref> vrefs) {
    return deliver(kind).vrefs(vrefs).end("]]");
  }

  static Bytes answer(@Nullable String value) {
    return new Commands().raw("[\"ok\",").text(value).end("]");
  }

  static Bytes answer(VatData value) {
    return new Commands().raw("[\"ok\",").data(value).end("]");
  }

  static Bytes refusal(String cause) {
    return new Commands().raw("[\"error\",").text(cause).end("]");
  }

  private static Commands deliver(String kind) {
    return new Commands().raw("[\"deliver\",[").text(kind).raw(",");
  }

  private void resolution(VatResolution resolution) {
    raw("[").text(resolution.promise().text());
    raw(resolution.rejected() ? ",true," : ",false,").data(resolution.data()).raw("]");
  }

  @CanIgnoreReturnValue
  private Commands data(VatData data) {
    return raw("{\"body\":").text(data.body()).raw(",\"slots\":").vrefs(data.slots()).raw("}");
  }

  @CanIgnoreReturnValue
  private Commands vrefs(List<Vref> vrefs) {
    JsonText.join(json, '[', vrefs, vref -> text(vref.text()), ']');
    return this;
  }

  @CanIgnoreReturnValue
  private Commands text(@Nullable String text) {
    if (text == null) {
      return raw("null");
    }
    JsonText.quote(json, text);
    return this;
  }

  @CanIgnoreReturnValue
  private Commands raw(String text) {
    json.append(text);
    return this;
  }

  private Bytes end(String closing) {
    return Bytes.wrap(json.append(closing).toString().getBytes(UTF_8));
  }
}
