package org.vatchain.cli.query;

import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import java.util.function.Consumer;
import org.vatchain.app.query.ProtoJson;
import org.vatchain.app.release.Release;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.NodeOption;
import org.vatchain.cli.Session;
import org.vatchain.cli.terminal.Output;
import org.vatchain.client.grpc.NodeClient;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every query of the chain's state. */
final class QueryOptions {
  @Option(
      names = "--height",
      paramLabel = "H",
      description = "Ask about the state after this block (default: the latest).")
  private long height;

  @Mixin private NodeOption node;
  @Mixin private Output output;

  /** Connects, asks, and disconnects. */
  void ask(Consumer<Question> question) {
    if (height < 0) {
      throw new BadInput("--height cannot be negative");
    }
    try (Session session = node.open()) {
      question.accept(new Question(session, height, output));
    }
  }

  /** One query under way. A height of 0 is the latest. */
  record Question(Session session, long height, Output output) {
    NodeClient node() {
      return session.node().at(height);
    }

    /** The address of an account, by that or by a key's name. */
    String address(String account) {
      return session.address(account).toString();
    }

    /** Prints the whole answer to one of the SDK's queries, in the SDK's JSON. */
    void print(MethodDescriptor<?, ? extends Message> method, Message.Builder request) {
      @SuppressWarnings("unchecked") // The caller has given this method's request.
      var untyped = (MethodDescriptor<Message, Message>) method;
      Message answer = node().askWhole(untyped, request.build());
      output.print(new ProtoJson(Release.CURRENT.describe()).write(answer));
    }
  }
}
