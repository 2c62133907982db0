package org.vatchain.cli.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.client.grpc.ProvedState;
import picocli.CommandLine.Option;

/** {@code --prove}: reading from a store with a proof, and checking it against an app hash. */
final class ProofOptions {
  private static final Duration NEXT_BLOCK_PATIENCE = Duration.ofSeconds(30);

  @Option(
      names = "--prove",
      description = "Check the answer's ICS-23 proof against the app hash in the next header.")
  private boolean requested;

  @Option(
      names = "--app-hash",
      paramLabel = "HEX",
      description = "With --height: prove against this hash, and not the node's own header.")
  private @Nullable Hash trusted;

  /**
   * Prints an answer that is taken on the node's word or, if a proof is wanted, one that is not.
   */
  void answer(
      QueryOptions.Question question,
      Function<NodeClient, ObjectNode> onTrust,
      Function<ProvedState, ObjectNode> withProof) {
    if (!requested && trusted == null) {
      question.output().print(onTrust.apply(question.node()));
      return;
    }
    ProvedState state = state(question);
    ObjectNode json = withProof.apply(state);
    json.putObject("proved")
        .put("height", state.height())
        .put("appHash", Text.hex(state.appHash()));
    question.output().print(json);
  }

  /** The state that the question is about, pinned to one height and its app hash. */
  private ProvedState state(QueryOptions.Question question) {
    NodeClient node = question.session().node();
    if (trusted != null && question.height() == 0) {
      throw new BadInput("--app-hash needs the --height that it is the hash of");
    }
    long latest = node.vats().status().getHeight();
    long height = question.height() == 0 ? latest : question.height();
    if (height > latest) {
      throw new BadInput("height " + height + " is in the future; the latest is " + latest);
    }
    return new ProvedState(node, height, trusted == null ? appHashIn(node, height + 1) : trusted);
  }

  private static Hash appHashIn(NodeClient node, long height) {
    Activity.now("waiting for block " + height);
    if (!Poll.within(NEXT_BLOCK_PATIENCE, () -> node.vats().status().getHeight() >= height)) {
      throw new LocalFault(
          "the proof needs the header of block " + height + ", which has not come");
    }
    return Text.parseHash(
        Bytes.wrap(node.cosmos().header(height).getAppHash().toByteArray()).hex());
  }
}
