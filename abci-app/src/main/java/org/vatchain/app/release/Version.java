package org.vatchain.app.release;

/** What this program calls itself. */
public final class Version {
  public static final String NAME = "vatd";
  public static final String RELEASE = "0.2.0";

  /** The version of the state machine, which block headers carry. */
  public static final long APP = 2;

  private Version() {}
}
