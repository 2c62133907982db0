package org.vatchain.kernel.state;

import java.util.List;

/** The methods of a published object that take coins. */
public record Payable(List<String> methods) {}
