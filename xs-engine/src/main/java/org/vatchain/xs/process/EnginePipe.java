package org.vatchain.xs.process;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.vatchain.worker.engine.EngineDied;

/** Frames to and from an engine: a tag, a length and that many bytes, as in {@code engine.h}. */
final class EnginePipe {
  static final int ANSWER = 'A';
  static final int CALL = 'C';
  static final int EVALUATE = 'E';
  static final int SNAPSHOT = 'S';
  static final int BEGIN = 'B';
  static final int UNDO = 'U';
  static final int HEAP = 'H';
  static final int ASK = 'Q';
  static final int TELL = 'T';
  static final int PROGRESS = 'P';
  static final int REPLY = 'R';
  static final int FAULT = 'F';

  private final DataInputStream in;
  private final DataOutputStream out;
  private int unread;

  EnginePipe(Process process) {
    in = new DataInputStream(process.getInputStream());
    out = new DataOutputStream(process.getOutputStream());
  }

  void send(int tag, byte[] bytes, int size) throws IOException {
    begin(tag, size);
    out.write(bytes, 0, size);
    out.flush();
  }

  void send(int tag, long number, byte[] bytes) throws IOException {
    begin(tag, Long.BYTES + bytes.length);
    out.writeLong(Long.reverseBytes(number));
    out.write(bytes);
    out.flush();
  }

  /** A frame of one flag, which goes with the next. */
  void post(int tag, boolean flag) throws IOException {
    begin(tag, 1);
    out.writeBoolean(flag);
  }

  /** Waits for the next frame, and returns its tag. */
  int receive() throws IOException {
    int tag = in.readUnsignedByte();
    unread = Integer.reverseBytes(in.readInt());
    // The sandbox is worth little if an engine can still have the node allocate without limit.
    if (unread < 0 || unread > Long.BYTES + XsProcess.MESSAGE_BYTES_MAX) {
      throw new EngineDied("sent a frame of " + Integer.toUnsignedString(unread) + " bytes");
    }
    return tag;
  }

  /** What is left of the frame. */
  int unread() {
    return unread;
  }

  long readNumber() throws IOException {
    if (unread < Long.BYTES) {
      throw new EngineDied("sent a frame that is too short");
    }
    unread -= Long.BYTES;
    return Long.reverseBytes(in.readLong());
  }

  boolean readFlag() throws IOException {
    unread--;
    return in.readBoolean();
  }

  byte[] readRest() throws IOException {
    byte[] bytes = new byte[unread];
    in.readFully(bytes);
    return bytes;
  }

  void skipRest() throws IOException {
    in.skipNBytes(unread);
  }

  private void begin(int tag, int size) throws IOException {
    out.write(tag);
    out.writeInt(Integer.reverseBytes(size));
  }
}
