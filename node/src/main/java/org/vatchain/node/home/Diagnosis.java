package org.vatchain.node.home;

import java.util.List;
import java.util.stream.Collectors;

/** Things that are wrong with a home, and the one remedy that mends them all. */
public record Diagnosis(List<Finding> findings, String remedy) {
  Diagnosis(Finding finding, String remedy) {
    this(List.of(finding), remedy);
  }

  @Override
  public String toString() {
    return findings.stream().map(Finding::problem).collect(Collectors.joining("; ", "", ". "))
        + remedy;
  }
}
