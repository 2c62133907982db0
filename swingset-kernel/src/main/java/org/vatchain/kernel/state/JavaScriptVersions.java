package org.vatchain.kernel.state;

import java.util.List;

/**
 * The worker versions that a JavaScript vat may be given.
 *
 * @param preferred what it gets unless it asks for another
 */
public record JavaScriptVersions(String preferred, List<String> allowed) {}
