package org.vatchain.cli.forensics;

import picocli.CommandLine.Command;

@Command(name = "rollback", description = "Rewind a stopped node.")
public final class RollbackCommand {}
