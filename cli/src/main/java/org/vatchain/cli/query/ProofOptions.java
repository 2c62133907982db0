package org.vatchain.cli.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.util.Timestamps;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.Session;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.client.grpc.ProvedState;
import org.vatchain.cosmos.light.CometBytes;
import org.vatchain.proto.comet.Header;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code --prove}: reading from a store with a proof, and checking it against an app hash. */
final class ProofOptions {
  private static final Duration NEXT_BLOCK_PATIENCE = Duration.ofSeconds(30);

  @Option(
      names = "--prove",
      description = "Check the answer's proof against the next header, and that header's votes.")
  private boolean requested;

  @Option(
      names = "--app-hash",
      paramLabel = "HEX",
      description = "With --height: prove against this hash, and use no header.")
  private @Nullable Hash given;

  @Mixin private TrustOptions trust;

  /**
   * Prints an answer that is taken on the node's word or, if a proof is wanted, one that is not.
   */
  void answer(
      QueryOptions.Question question,
      Function<NodeClient, ObjectNode> onTrust,
      Function<ProvedState, ObjectNode> withProof) {
    if (!requested && given == null && !trust.anyGiven()) {
      question.output().print(onTrust.apply(question.node()));
      return;
    }
    long height = height(question);
    ObjectNode proved = Json.object().put("height", height);
    Hash appHash = given == null ? appHashIn(question, height + 1, proved) : given;
    proved.put("appHash", Text.hex(appHash));
    ObjectNode json = withProof.apply(new ProvedState(question.session().node(), height, appHash));
    question.output().print(json.set("proved", proved));
  }

  private long height(QueryOptions.Question question) {
    if (given != null && question.height() == 0) {
      throw new BadInput("--app-hash needs the --height that it is the hash of");
    } else if (given != null && trust.anyGiven()) {
      throw new BadInput("--app-hash uses no header, so it takes no --trust option");
    }
    long latest = question.session().node().vats().status().getHeight();
    if (question.height() > latest) {
      throw new BadInput(
          "height " + question.height() + " is in the future; the latest is " + latest);
    }
    return question.height() == 0 ? latest : question.height();
  }

  /** Adds to {@code proved} which header the hash is from. */
  private Hash appHashIn(QueryOptions.Question question, long height, ObjectNode proved) {
    Session session = question.session();
    Activity.now("waiting for block " + height);
    if (!Poll.within(
        NEXT_BLOCK_PATIENCE, () -> session.node().vats().status().getHeight() >= height)) {
      throw new LocalFault(
          "the proof needs the header of block " + height + ", which has not come");
    }
    Activity.now("verifying block " + height);
    TrustOptions.Believed believed = trust.header(session, height, Instant.now());
    if (question.height() == 0) {
      believed.requireRecent(Instant.now());
    }
    Header header = believed.header();
    proved
        .putObject("header")
        .put("chainId", header.getChainId())
        .put("height", header.getHeight())
        .put("time", Timestamps.toString(header.getTime()))
        .put("hash", Text.hex(CometBytes.hashOf(header)))
        .put("verified", believed.verified());
    return Text.parseHash(Bytes.wrap(header.getAppHash().toByteArray()).hex());
  }
}
