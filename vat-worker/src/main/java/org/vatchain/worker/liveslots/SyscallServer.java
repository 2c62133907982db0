package org.vatchain.worker.liveslots;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.worker.engine.Syscalls;
import org.vatchain.worker.engine.VatData;
import org.vatchain.worker.engine.VatFault;
import org.vatchain.worker.engine.VatResolution;
import org.vatchain.worker.engine.Vref;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.VatOutput;

/** Parses what the supervisor says during a delivery, and turns it into syscalls. */
final class SyscallServer {
  private final Syscalls syscalls;

  SyscallServer(Syscalls syscalls) {
    this.syscalls = syscalls;
  }

  /** Returns the cause, if the supervisor's reply says that the delivery failed. */
  static @Nullable String failure(byte[] reply) {
    List<?> fields = parse(reply);
    return fields.get(0).equals("ok")
        ? null
        : String.valueOf(at(fields, fields.size() > 1 ? 1 : 0));
  }

  void tell(byte[] message) {
    List<?> fields = parse(message);
    switch (as(String.class, at(fields, 0))) {
      case "syscall" -> perform(as(List.class, at(fields, 1)));
      case "testLog" -> syscalls.log(VatOutput.ConsoleLine.TEST_LOG, words(fields, 1));
      default -> {
        // Liveslots' own notes, four lines on each error that it passes on, would drown the vat's.
        if (!at(fields, 1).equals("ls")) {
          syscalls.log(text(fields, 2), words(fields, 3));
        }
      }
    }
  }

  Bytes ask(byte[] message) {
    List<?> call = as(List.class, at(parse(message), 1));
    return switch (text(call, 0)) {
      case "vatstoreGet" -> Commands.answer(syscalls.vatstoreGet(text(call, 1)));
      case "vatstoreGetNextKey" -> Commands.answer(syscalls.vatstoreGetNextKey(text(call, 1)));
      default -> {
        try {
          yield Commands.answer(
              syscalls.callNow(vref(at(call, 1)), text(call, 2), data(at(call, 3))));
        } catch (BadInput e) {
          yield Commands.refusal(requireNonNull(e.getMessage()));
        }
      }
    };
  }

  private void perform(List<?> call) {
    switch (text(call, 0)) {
      case "vatstoreSet" -> syscalls.vatstoreSet(text(call, 1), text(call, 2));
      case "vatstoreDelete" -> syscalls.vatstoreSet(text(call, 1), null);
      case "send" -> {
        Map<?, ?> message = as(Map.class, at(call, 2));
        Vref result = message.get("result") instanceof String text ? new Vref(text) : null;
        syscalls.send(vref(at(call, 1)), data(message.get("methargs")), result);
      }
      case "subscribe" -> syscalls.subscribe(vref(at(call, 1)));
      case "resolve" -> syscalls.resolve(each(at(call, 1), SyscallServer::resolution));
      case "exit" -> exit(as(Boolean.class, at(call, 1)), data(at(call, 2)));
      case "dropImports" -> syscalls.dropImports(each(at(call, 1), SyscallServer::vref));
      case "retireImports" -> syscalls.retireImports(each(at(call, 1), SyscallServer::vref));
      case "retireExports" -> syscalls.retireExports(each(at(call, 1), SyscallServer::vref));
      default -> throw malformed();
    }
  }

  /** Liveslots answers data past its size limit by exiting, but that is a fault like any other. */
  private void exit(boolean failed, VatData reason) {
    if (failed && reason.body().startsWith("#{\"#error\":\"syscall capdata too large\"")) {
      throw new VatFault("the vat passed data of over 10,000,000 characters or 10,000 references");
    }
    syscalls.exit(failed, reason);
  }

  private static VatResolution resolution(Object value) {
    List<?> fields = as(List.class, value);
    return new VatResolution(
        vref(at(fields, 0)), as(Boolean.class, at(fields, 1)), data(at(fields, 2)));
  }

  private static VatData data(@Nullable Object value) {
    Map<?, ?> data = as(Map.class, value);
    return new VatData(
        as(String.class, data.get("body")), each(data.get("slots"), SyscallServer::vref));
  }

  private static Vref vref(Object value) {
    return new Vref(as(String.class, value));
  }

  private static String words(List<?> fields, int first) {
    return fields.stream().skip(first).map(String::valueOf).collect(Collectors.joining(" "));
  }

  private static <T> List<T> each(@Nullable Object list, Function<Object, T> reader) {
    List<?> items = as(List.class, list);
    List<T> read = new ArrayList<>(items.size());
    items.forEach(item -> read.add(reader.apply(item)));
    return read;
  }

  private static String text(List<?> fields, int index) {
    return as(String.class, at(fields, index));
  }

  private static Object at(List<?> fields, int index) {
    if (index >= fields.size()) {
      throw malformed();
    }
    return fields.get(index);
  }

  private static <T> T as(Class<T> type, @Nullable Object value) {
    if (!type.isInstance(value)) {
      throw malformed();
    }
    return type.cast(value);
  }

  private static List<?> parse(byte[] message) {
    try {
      return as(List.class, PlainJson.parse(Bytes.wrap(message).text(), "a syscall"));
    } catch (BadInput e) {
      throw malformed();
    }
  }

  private static VatFault malformed() {
    return VatFault.illegalSyscall("it is malformed");
  }
}
