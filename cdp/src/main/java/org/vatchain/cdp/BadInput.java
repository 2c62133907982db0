package org.vatchain.cdp;

/**
 * Something that a user or a peer supplied is wrong. The message names the cause in the product's
 * own words. Nothing is lost, and no node stops.
 */
public class BadInput extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadInput(String message) {
    super(message);
  }

  public BadInput(String message, Throwable cause) {
    super(message, cause);
  }

  public static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new BadInput(otherwise);
    }
  }
}
