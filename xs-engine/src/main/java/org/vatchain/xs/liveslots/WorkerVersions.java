package org.vatchain.xs.liveslots;

import java.util.List;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.javavat.runtime.JavaVersion;

/** The worker versions of this release. */
public final class WorkerVersions {
  private WorkerVersions() {}

  public static List<WorkerVersion> released() {
    return List.of(XsnapVersion.FIRST, XsnapVersion.SECOND, JavaVersion.discover());
  }
}
