package org.vatchain.worker;

import java.util.List;
import java.util.concurrent.Executor;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.worker.engine.WorkerVersion;

/**
 * How vats run on this machine. Nothing here changes a hash.
 *
 * @param ahead runs deliveries before they are collected
 * @param background builds bases, and begins long deliveries
 * @param onlineMax how many engines stay loaded
 */
public record WorkerOptions(
    Disk disk,
    Executor ahead,
    Executor background,
    int onlineMax,
    MemoryLimits memory,
    List<WorkerVersion> versions) {}
