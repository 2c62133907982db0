package org.vatchain.cli.forensics;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;

/** How the commands that look for trouble end. */
final class Findings {
  /** The exit status when they find some, apart from that of a failure and of wrong usage. */
  static final int FOUND = 3;

  private static final ObjectMapper JSON =
      new ObjectMapper()
          .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL)
          .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING);

  private Findings() {}

  static JsonNode json(Object finding) {
    return JSON.valueToTree(finding);
  }
}
