package org.vatchain.app.chain;

import com.google.common.base.Throwables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayDeque;
import java.util.Deque;
import org.vatchain.cdp.LocalFault;

/** Closes what was added to it, last first, even if some fail to close. */
public final class Cleanup implements AutoCloseable {
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  @CanIgnoreReturnValue
  public <T extends AutoCloseable> T add(T resource) {
    resources.push(resource);
    return resource;
  }

  /** Hands everything over to a new owner, and leaves nothing here to close. */
  @CanIgnoreReturnValue
  public Cleanup disown() {
    Cleanup heir = new Cleanup();
    heir.resources.addAll(resources);
    resources.clear();
    return heir;
  }

  @Override
  public void close() {
    if (resources.isEmpty()) {
      return;
    }
    try {
      resources.pop().close();
    } catch (Exception e) {
      Throwables.throwIfUnchecked(e);
      throw new LocalFault("cannot close", e);
    } finally {
      close();
    }
  }
}
