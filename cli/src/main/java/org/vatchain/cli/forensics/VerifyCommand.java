package org.vatchain.cli.forensics;

import picocli.CommandLine.Command;

@Command(name = "verify", description = "Rehash a stopped node's data.")
public final class VerifyCommand {}
