package org.vatchain.cosmos.query;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A REST path, and the gRPC method behind it.
 *
 * @param path with a group for each of {@code fields}, which the request takes from it
 */
public record RestRoute(String verb, Pattern path, List<String> fields, String method) {
  private static final Pattern FIELD = Pattern.compile("\\{(\\w+)(=\\*\\*)?}");
  private static final String POST = "POST ";

  /**
   * Reads a template such as {@code /balances/{address}}, which may follow {@code "POST "}. A field
   * that is written {@code {denom=**}} may hold slashes.
   */
  static RestRoute of(String template, String method) {
    boolean posts = template.startsWith(POST);
    String path = posts ? template.substring(POST.length()) : template;
    return new RestRoute(
        posts ? "POST" : "GET",
        Pattern.compile(
            FIELD.matcher(path).replaceAll(field -> field.group(2) == null ? "([^/]*)" : "(.*)")),
        FIELD.matcher(path).results().map(field -> field.group(1)).toList(),
        method);
  }
}
