package org.vatchain.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.LocalFault;
import org.vatchain.client.keys.Mnemonic;

/**
 * Asks for secrets: unseen at a terminal, or a line each from a pipe.
 *
 * <p>{@link java.io.Console} would do this only while stdout is a terminal too, and so would show
 * the passphrase of {@code vatd keys export alice > file}.
 */
public final class Prompt {
  private static final int PASSPHRASE_LENGTH_MIN = 8;
  private static final BufferedReader STDIN =
      new BufferedReader(new InputStreamReader(System.in, UTF_8));

  private static final int LINE_LENGTH_MAX = 1 << 16;

  private Prompt() {}

  /** Asks for a mnemonic, which may fill several lines. An empty line ends it. */
  public static Mnemonic mnemonic() {
    List<String> lines = new ArrayList<>(List.of(secret("the mnemonic")));
    boolean atTerminal = setEcho(true);
    try {
      while (!Mnemonic.isFull(lines) && (!atTerminal || STDIN.ready())) {
        STDIN.mark(LINE_LENGTH_MAX);
        String next = STDIN.readLine();
        if (next == null || next.isBlank()) {
          break;
        } else if (!Mnemonic.continuesWith(lines, next)) {
          STDIN.reset();
          break;
        }
        lines.add(next);
      }
      return Mnemonic.parse(String.join(" ", lines));
    } catch (BadInput e) {
      throw lines.size() == 1
          ? e
          : new BadInput(
              e.getMessage()
                  + "; it was read from "
                  + lines.size()
                  + " lines, so if the last is a passphrase, put an empty line before it",
              e);
    } catch (IOException e) {
      throw new LocalFault("cannot read standard input", e);
    }
  }

  /** Asks for {@code what}, such as "the passphrase of alice". */
  public static String secret(String what) {
    Activity.end();
    String secret = ask(what);
    Activity.begin();
    return secret;
  }

  private static String ask(String what) {
    if (!setEcho(false)) {
      return readLine(what);
    }
    Thread restore = new Thread(() -> setEcho(true));
    Runtime.getRuntime().addShutdownHook(restore);
    try {
      System.err.print("Enter " + what + ": ");
      return readLine(what);
    } finally {
      System.err.println();
      setEcho(true);
      Runtime.getRuntime().removeShutdownHook(restore);
    }
  }

  /** Asks twice at a terminal, where a slip of the finger would lock the key away for good. */
  public static String newPassphrase(String keyName) {
    String passphrase = secret("a new passphrase for " + keyName);
    if (passphrase.length() < PASSPHRASE_LENGTH_MIN) {
      throw new BadInput("a passphrase has at least " + PASSPHRASE_LENGTH_MIN + " characters");
    }
    boolean atTerminal = setEcho(true);
    if (atTerminal && !secret("it again").equals(passphrase)) {
      throw new BadInput("the two passphrases differ");
    }
    return passphrase;
  }

  private static String readLine(String what) {
    try {
      String line = STDIN.readLine();
      if (line == null) {
        throw new BadInput("expected " + what + " on standard input");
      }
      return line.replace("\uFEFF", "");
    } catch (IOException e) {
      throw new LocalFault("cannot read standard input", e);
    }
  }

  /** Returns false if standard input is no terminal. */
  private static boolean setEcho(boolean on) {
    try {
      Process stty =
          new ProcessBuilder("stty", on ? "echo" : "-echo")
              .redirectInput(Redirect.INHERIT)
              .redirectError(Redirect.DISCARD)
              .start();
      return stty.onExit().join().exitValue() == 0;
    } catch (IOException e) {
      throw new LocalFault("cannot run stty", e);
    }
  }
}
