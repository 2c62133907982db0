package org.vatchain.xs.liveslots;

import java.util.List;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.javavat.runtime.JavaVersion;
import org.vatchain.xs.process.XsEngine;

/** The worker versions of this release. */
public final class WorkerVersions {
  private WorkerVersions() {}

  /**
   * Checks that each engine behaves here as it does everywhere.
   *
   * @throws LocalFault if one does not, when this node must not join a chain
   */
  public static void verifyEngines() {
    XsEngine.FIRST.verify();
    XsEngine.SECOND.verify();
  }

  public static List<WorkerVersion> released() {
    return List.of(XsnapVersion.FIRST, XsnapVersion.SECOND, JavaVersion.discover());
  }
}
