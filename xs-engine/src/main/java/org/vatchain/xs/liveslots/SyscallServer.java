package org.vatchain.xs.liveslots;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.worker.engine.Syscalls;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.VatOutput;
import org.vatchain.xs.process.EngineListener;

/** Turns what the supervisor says during a delivery into syscalls. */
final class SyscallServer implements EngineListener {
  private static final Bytes SUCCESS = Bytes.of("[\"ok\",");

  private final Syscalls syscalls;

  SyscallServer(Syscalls syscalls) {
    this.syscalls = syscalls;
  }

  /** Returns the cause, if the supervisor's reply says that the delivery failed. */
  static @Nullable String failure(byte[] reply) {
    if (Bytes.wrap(reply).startsWith(SUCCESS)) {
      return null;
    }
    List<?> fields = parse(reply);
    return fields.get(0).equals("ok")
        ? null
        : String.valueOf(fields.get(fields.size() > 1 ? 1 : 0));
  }

  @Override
  public void tell(byte[] message) {
    SyscallReader call = new SyscallReader(message);
    String name = call.name();
    if (name == null) {
      log(message);
      return;
    }
    switch (name) {
      case "vatstoreSet" -> syscalls.vatstoreSet(call.text(), call.text());
      case "vatstoreDelete" -> syscalls.vatstoreSet(call.text(), null);
      case "send" -> syscalls.send(call.vref(), call.methargs(), call.result());
      case "subscribe" -> syscalls.subscribe(call.vref());
      case "resolve" -> syscalls.resolve(call.resolutions());
      case "exit" -> exit(call.flag(), call.data());
      case "dropImports" -> syscalls.dropImports(call.vrefs());
      case "retireImports" -> syscalls.retireImports(call.vrefs());
      case "retireExports" -> syscalls.retireExports(call.vrefs());
      default -> throw SyscallReader.malformed();
    }
  }

  @Override
  public byte[] ask(byte[] message) {
    SyscallReader call = new SyscallReader(message);
    Bytes answer =
        switch (requireNonNull(call.name())) {
          case "vatstoreGet" -> Commands.answer(syscalls.vatstoreGet(call.text()));
          case "vatstoreGetNextKey" -> Commands.answer(syscalls.vatstoreGetNextKey(call.text()));
          default -> callNow(call);
        };
    return answer.array();
  }

  private Bytes callNow(SyscallReader call) {
    try {
      return Commands.answer(syscalls.callNow(call.vref(), call.text(), call.data()));
    } catch (BadInput e) {
      return Commands.refusal(requireNonNull(e.getMessage()));
    }
  }

  /** Liveslots answers data past its size limit by exiting, but that is a fault like any other. */
  private void exit(boolean failed, VatData reason) {
    if (failed && reason.body().startsWith("#{\"#error\":\"syscall capdata too large\"")) {
      throw new VatFault("the vat passed data of over 10,000,000 characters or 10,000 references");
    }
    syscalls.exit(failed, reason);
  }

  private void log(byte[] message) {
    List<?> fields = parse(message);
    if (fields.get(0).equals("testLog")) {
      syscalls.log(VatOutput.ConsoleLine.TEST_LOG, words(fields, 1));
    } else if (fields.get(0).equals("thrown") && fields.size() == 3) {
      Places.log(syscalls, String.valueOf(fields.get(1)), String.valueOf(fields.get(2)));
    } else if (fields.size() < 3 || !(fields.get(2) instanceof String level)) {
      throw SyscallReader.malformed();
    } else if (!fields.get(1).equals("ls")) {
      // Liveslots' own notes, four lines on each error that it passes on, would drown the vat's.
      syscalls.log(level, words(fields, 3));
    }
  }

  private static String words(List<?> fields, int first) {
    return fields.stream().skip(first).map(String::valueOf).collect(Collectors.joining(" "));
  }

  private static List<?> parse(byte[] message) {
    try {
      if (PlainJson.parse(Bytes.wrap(message).text(), "a message") instanceof List<?> fields
          && !fields.isEmpty()) {
        return fields;
      }
      throw SyscallReader.malformed();
    } catch (BadInput e) {
      throw SyscallReader.malformed();
    }
  }
}
