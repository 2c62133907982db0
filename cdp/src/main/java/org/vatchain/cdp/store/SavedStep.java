package org.vatchain.cdp.store;

import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;

/**
 * What is kept of a step until it is retired, all in encoded form.
 *
 * @param head the {@link Head} after it
 * @param undo the delta that takes the keys and values back to the step before
 */
public record SavedStep(long step, Bytes input, Bytes output, Bytes head, Bytes undo) {
  /** The CDP's hash after this step. */
  public Hash hash() {
    return Head.hashOf(head);
  }

  /** The values that the keys which this step changed had before it. */
  public List<Change> formerValues() {
    return Change.decodeAll(undo);
  }

  int size() {
    return input.size() + output.size() + head.size() + undo.size();
  }
}
