package org.vatchain.cli;

import java.nio.file.Path;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cli.terminal.Printable;

/** This copy of vatd, as its start script describes it. */
public final class Installation {
  private Installation() {}

  /** The script that starts another vatd like this one. */
  public static Path script() {
    String script = System.getProperty("vatd.script");
    if (script == null) {
      throw new LocalFault("starting nodes needs vatd to be run through its script, bin/vatd");
    }
    return Path.of(script);
  }

  /** A command to suggest, beginning as the user began this one, and ready to paste. */
  public static String command(String arguments) {
    return Printable.shellWord(System.getProperty("vatd.name", "vatd")) + " " + arguments;
  }
}
