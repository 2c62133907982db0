package org.vatchain.cli.e2e;

import java.util.List;
import org.vatchain.node.cometbft.CometRpc;

/** The votes that a node holds for its blocks. */
final class Commits {
  private Commits() {}

  /** The addresses of the validators that signed a block. */
  static List<String> signers(CometRpc node, long height) {
    return node.get("commit?height=" + height)
        .at("/signed_header/commit/signatures")
        .valueStream()
        .filter(vote -> vote.hasNonNull("signature"))
        .map(vote -> vote.path("validator_address").asText())
        .toList();
  }
}
