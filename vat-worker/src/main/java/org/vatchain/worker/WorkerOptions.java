package org.vatchain.worker;

import java.util.List;
import java.util.concurrent.Executor;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.worker.engine.WorkerVersion;
import org.vatchain.worker.javavat.runtime.JavaVersion;
import org.vatchain.worker.liveslots.XsnapVersion;

/**
 * How vats are hosted. Nothing here changes a hash.
 *
 * @param ahead runs deliveries before they are collected
 * @param background builds bases
 * @param onlineMax how many engines stay loaded
 */
public record WorkerOptions(
    Disk disk, Executor ahead, Executor background, int onlineMax, List<WorkerVersion> versions) {
  /** The worker versions of this release. */
  public static List<WorkerVersion> releasedVersions() {
    return List.of(new XsnapVersion(), JavaVersion.discover());
  }
}
