package org.vatchain.cli.e2e;

import org.junit.platform.suite.api.SelectClasses;
import org.junit.platform.suite.api.Suite;

/**
 * The tests that keep a network running, one after another, while a second JVM runs the rest. A
 * network uses the processor for as long as it is up, so two at once take longer than two in turn.
 */
@Suite
@SelectClasses({TestnetIT.class, StateSyncIT.class, RemoteValidatorIT.class, ForensicsIT.class})
class ValidatorsIT {}
