package org.vatchain.cli.forensics;

import picocli.CommandLine.Command;

@Command(name = "diff", description = "Find where two nodes first disagree.")
public final class DiffCommand {}
