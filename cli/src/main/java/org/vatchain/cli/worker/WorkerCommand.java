package org.vatchain.cli.worker;

import picocli.CommandLine.Command;

@Command(name = "worker", description = "Host vats for a node elsewhere.")
public final class WorkerCommand {}
