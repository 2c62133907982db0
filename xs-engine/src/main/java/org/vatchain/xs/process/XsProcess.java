package org.vatchain.xs.process;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.OptionalLong;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.StepMemory;
import org.vatchain.worker.engine.EngineDied;
import org.vatchain.worker.engine.VatFault;

/**
 * One vat's engine. One thread at a time drives it, and any thread may close it. After an {@link
 * XsFault}, or a {@link VatFault} from a listener, it can only undo its step. Whatever else a
 * method throws, the process is dead afterwards.
 */
public final class XsProcess implements AutoCloseable {
  /** A larger command, answer, message or result is a {@code HEAP} fault. */
  public static final int MESSAGE_BYTES_MAX = 64 << 20;

  private static final int HEAP_PIECE_BYTES = 1 << 16;

  /** A message is held as it came, as text, and as what it stores or sends. */
  private static final long MESSAGE_COPIES = 3;

  /** The one variable that an engine reads. */
  private static final String SANDBOX_SETTING = "VATD_ENGINE_SANDBOX";

  private static final int KILLED_BY_SANDBOX = 128 + 31;

  private final Process process;
  private final EnginePipe wire;
  private final ResidentMemory memory;
  private long computronsUsed;
  private long heapBytes;

  XsProcess(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> !name.equals(SANDBOX_SETTING));
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new LocalFault("cannot start the JavaScript engine", e);
    }
    wire = new EnginePipe(process);
    memory = new ResidentMemory(pid());
  }

  /**
   * Sends the supervisor a command, and waits until the vat is quiet.
   *
   * @param command the JSON of {@code ["setBundle",…]} or {@code ["deliver",…]}
   * @param computronsMax the limit on {@link EngineReply#computrons}
   * @throws XsFault at a counted limit, after the listener has heard all that came before it
   * @throws EngineDied if the process ends in any other way
   */
  public EngineReply call(byte[] command, long computronsMax, EngineListener listener)
      throws XsFault {
    return run(EnginePipe.CALL, command, computronsMax, listener);
  }

  /** Runs a script beside the supervisor. The result is its value, or what it threw, as text. */
  public EngineReply evaluate(String script, long computronsMax, EngineListener listener)
      throws XsFault {
    return run(EnginePipe.EVALUATE, script.getBytes(UTF_8), computronsMax, listener);
  }

  /**
   * What came of asking for an undo.
   *
   * @param computrons its price, the same on every replica, unless the heap is too large for one
   * @param isInPlace whether the process is doing it. If not, it has ended
   */
  public record Undo(OptionalLong computrons, boolean isInPlace) {}

  /**
   * Marks the point that {@link #undoStep} goes back to.
   *
   * @param expectsUndo whether to spend time and memory on being able to
   */
  public void beginStep(boolean expectsUndo) {
    try {
      wire.post(EnginePipe.BEGIN, expectsUndo);
    } catch (IOException e) {
      throw died();
    }
  }

  /** Takes back every command since {@link #beginStep}. */
  public Undo undoStep() {
    try {
      wire.send(EnginePipe.UNDO, new byte[0], 0);
      expect(EnginePipe.UNDO);
      long price = wire.readNumber();
      return new Undo(price < 0 ? OptionalLong.empty() : OptionalLong.of(price), wire.readFlag());
    } catch (IOException e) {
      throw died();
    }
  }

  /** Writes the heap to {@code out}, which stays open. The process lives on. */
  public void snapshot(OutputStream out) {
    boolean complete = false;
    try {
      send(EnginePipe.SNAPSHOT, new byte[0], 0);
      heapBytes = 0;
      for (byte[] piece = receiveHeap(); piece.length > 0; piece = receiveHeap()) {
        heapBytes += piece.length;
        out.write(piece);
      }
      complete = true;
    } catch (IOException e) {
      throw new LocalFault("cannot save a heap snapshot", e);
    } finally {
      closeUnless(complete);
    }
  }

  /** What the current command had used when the engine last spoke. It outlasts a fault. */
  public long computronsUsed() {
    return computronsUsed;
  }

  /** Its memory. Where the system does not tell, that is its heap as last loaded or saved. */
  public long residentBytes() {
    return memory.after(computronsUsed).orElse(heapBytes);
  }

  /** The process's id in the operating system. */
  public long pid() {
    return process.pid();
  }

  /** Kills the process. A call in progress on another thread throws {@link EngineDied}. */
  @Override
  public void close() {
    process.destroyForcibly();
  }

  /** Feeds a new process its heap. */
  void load(InputStream heap) {
    boolean complete = false;
    try {
      byte[] piece = new byte[HEAP_PIECE_BYTES];
      int size;
      do {
        size = heap.readNBytes(piece, 0, piece.length);
        send(EnginePipe.HEAP, piece, size);
        heapBytes += size;
      } while (size > 0);
      complete = true;
    } catch (IOException e) {
      throw new LocalFault("cannot read a heap snapshot", e);
    } finally {
      closeUnless(complete);
    }
  }

  private EngineReply run(int tag, byte[] command, long computronsMax, EngineListener listener)
      throws XsFault {
    checkArgument(computronsMax >= 0, "a limit of %s computrons", computronsMax);
    try {
      computronsUsed = 0;
      wire.send(tag, computronsMax, withinLimit(command));
      return converse(listener);
    } catch (IOException e) {
      throw died();
    } catch (VatFault undoable) {
      throw undoable;
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private EngineReply converse(EngineListener listener) throws IOException, XsFault {
    while (true) {
      int tag = receiveMetered();
      StepMemory.borrow(MESSAGE_COPIES * wire.unread());
      switch (tag) {
        case EnginePipe.TELL -> tell(listener);
        case EnginePipe.ASK -> {
          byte[] answer = withinLimit(listener.ask(wire.readRest()));
          StepMemory.borrow(MESSAGE_COPIES * answer.length);
          wire.send(EnginePipe.ANSWER, answer, answer.length);
        }
        case EnginePipe.PROGRESS -> listener.progress(computronsUsed);
        case EnginePipe.REPLY -> {
          return new EngineReply(wire.readRest(), computronsUsed);
        }
        case EnginePipe.FAULT -> throw XsFault.parse(new String(wire.readRest(), UTF_8));
        default -> throw unexpected(tag);
      }
    }
  }

  /** The engine runs on after it has told, so after a fault it is heard out until it waits. */
  private void tell(EngineListener listener) throws IOException {
    try {
      listener.tell(wire.readRest());
    } catch (VatFault fault) {
      int tag;
      do {
        tag = receiveMetered();
        wire.skipRest();
      } while (tag == EnginePipe.TELL || tag == EnginePipe.PROGRESS);
      throw fault;
    }
  }

  private int receiveMetered() throws IOException {
    int tag = wire.receive();
    computronsUsed = wire.readNumber();
    return tag;
  }

  private void expect(int expected) throws IOException {
    int tag = wire.receive();
    if (tag != expected) {
      throw unexpected(tag);
    }
  }

  private void send(int tag, byte[] bytes, int size) {
    try {
      wire.send(tag, bytes, size);
    } catch (IOException e) {
      throw died();
    }
  }

  private byte[] receiveHeap() {
    try {
      expect(EnginePipe.HEAP);
      return wire.readRest();
    } catch (IOException e) {
      throw died();
    }
  }

  private static byte[] withinLimit(byte[] message) throws XsFault {
    if (message.length > MESSAGE_BYTES_MAX) {
      throw new XsFault(XsFault.Kind.HEAP, "");
    }
    return message;
  }

  private static EngineDied unexpected(int tag) {
    return new EngineDied("sent a frame with the unexpected tag " + tag);
  }

  /** Explains a broken pipe, which means that the process is ending or was closed. */
  private EngineDied died() {
    int status = process.onExit().join().exitValue();
    if (status == KILLED_BY_SANDBOX) {
      return new EngineDied("was stopped by its sandbox, at a system call that it may not make");
    } else if (status > 128) {
      return new EngineDied("was killed by signal " + (status - 128));
    }
    try {
      String lastWords = new String(process.getErrorStream().readAllBytes(), UTF_8).strip();
      return new EngineDied("exited with status " + status + ": " + lastWords);
    } catch (IOException e) {
      return new EngineDied("was closed");
    }
  }

  private void closeUnless(boolean complete) {
    if (!complete) {
      close();
    }
  }
}
