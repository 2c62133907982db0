package org.vatchain.xs.process;

import java.util.function.Function;
import org.vatchain.cdp.Bytes;

/**
 * Hears a vat's messages in order, on the thread that made the call. Each is a JSON array that
 * starts with {@code "syscall"}, {@code "sourcedConsole"}, {@code "testLog"} or {@code "thrown"}.
 */
public interface EngineListener {
  /** Performs no syscalls, and only answers. */
  static EngineListener answering(Function<byte[], Bytes> answerer) {
    return new EngineListener() {
      @Override
      public void tell(byte[] message) {}

      @Override
      public byte[] ask(byte[] message) {
        return answerer.apply(message).array();
      }
    };
  }

  /** Takes a message that the engine has already answered with {@code ["ok",null]}. */
  void tell(byte[] message);

  /** Answers a {@code vatstoreGet}, {@code vatstoreGetNextKey} or {@code callNow} syscall. */
  byte[] ask(byte[] message);

  /** Hears, every few million computrons, how many the command has used. */
  default void progress(long computrons) {}
}
