package org.vatchain.worker.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a vat can do during a step. A misuse, or passing a limit, throws {@link VatFault}. */
public interface Syscalls {
  /** Sends a message. Its result, if it has one, is a promise that the vat has never mentioned. */
  void send(Vref target, VatData methargs, @Nullable Vref result);

  void subscribe(Vref promise);

  void resolve(List<VatResolution> resolutions);

  /** Ends the vat once this step is over. */
  void exit(boolean failed, VatData reason);

  void dropImports(List<Vref> imports);

  void retireImports(List<Vref> imports);

  void retireExports(List<Vref> exports);

  @Nullable String vatstoreGet(String key);

  /** The next key in code-point order. */
  @Nullable String vatstoreGetNextKey(String key);

  /** Sets a key, or deletes it if the value is null. */
  void vatstoreSet(String key, @Nullable String value);

  /** Calls a device node. A call that it does not offer is {@link BadInput}, which the vat sees. */
  VatData callNow(Vref device, String method, VatData args);

  void log(String level, String text);

  /** The same at no cost, for text that is paid for already or that no hash may depend on. */
  void logFreely(String level, String text);

  /** The consensus time. */
  long timeMillis();

  /** How much the engine may spend on one delivery. */
  long computronsMax();

  /** Adds what the engine spent to the step's cost. */
  void charge(long computrons);

  /** Says that the engine, which is still at work, will {@link #charge} at least this much. */
  void foresee(long computrons);
}
