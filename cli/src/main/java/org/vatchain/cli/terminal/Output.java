package org.vatchain.cli.terminal;

import com.fasterxml.jackson.databind.JsonNode;
import picocli.CommandLine.Option;

/** The {@code --output} option, and the one way in which a command prints its result. */
public final class Output {
  /** For people, or for programs. */
  public enum Format {
    TEXT,
    JSON
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "text|json",
      description = "How the result is printed.")
  private Format format;

  public Output() {
    this(Format.TEXT);
  }

  public Output(Format byDefault) {
    this.format = byDefault;
  }

  public boolean isJson() {
    return format == Format.JSON;
  }

  /** Prints JSON on one line, or else as an outline. */
  public void print(JsonNode json) {
    print(json, Outline.of(json));
  }

  public void print(JsonNode json, Object text) {
    System.out.println(isJson() ? json.toString() : Printable.lines(text.toString()));
  }
}
