package org.vatchain.xs.process;

/**
 * Hears a vat's messages in order, on the thread that made the call. Each is a JSON array that
 * starts with {@code "syscall"}, {@code "sourcedConsole"} or {@code "testLog"}.
 */
public interface EngineListener {
  /** Takes a message that the engine has already answered with {@code ["ok",null]}. */
  void tell(byte[] message);

  /** Answers a {@code vatstoreGet}, {@code vatstoreGetNextKey} or {@code callNow} syscall. */
  byte[] ask(byte[] message);
}
