package org.vatchain.cli.query;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import java.util.Optional;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.NodeOption;
import org.vatchain.cli.Session;
import org.vatchain.cli.terminal.OutcomeText;
import org.vatchain.cli.terminal.Output;
import org.vatchain.proto.authz.MsgExec;
import org.vatchain.proto.tx.GetTxResponse;
import org.vatchain.proto.tx.TxResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query tx}. */
@Command(name = "tx", description = "A transaction's result, and the outcome of each message.")
final class TxQuery implements Runnable {
  @Parameters(paramLabel = "HASH")
  private Hash hash;

  @Mixin private NodeOption node;
  @Mixin private Output output;

  @Override
  public void run() {
    try (Session session = node.open()) {
      GetTxResponse found =
          session
              .node()
              .cosmos()
              .transaction(Text.hex(hash))
              .orElseThrow(() -> new BadInput("no block on this node has " + Text.hex(hash)));
      TxResponse result = found.getTxResponse();
      ObjectNode json =
          Json.object()
              .put("txHash", result.getTxhash())
              .put("height", result.getHeight())
              .put("code", result.getCode())
              .put("log", result.getRawLog())
              .put("gasUsed", result.getGasUsed())
              .put("memo", found.getTx().getBody().getMemo());
      ArrayNode messages = json.putArray("messages");
      for (Any message : found.getTx().getBody().getMessagesList()) {
        Optional<QueryOutcomeResponse> outcome =
            session.node().vats().outcome(result.getTxhash(), messages.size());
        ObjectNode entry = messages.addObject().put("type", message.getTypeUrl());
        outcome.map(OutcomeText::toJson).ifPresent(entry::setAll);
        for (int place = 0; place < countWithin(message); place++) {
          session
              .node()
              .vats()
              .outcome(result.getTxhash(), messages.size() - 1, place)
              .map(OutcomeText::toJson)
              .ifPresent(within -> entry.withArrayProperty("outcomes").add(within));
        }
      }
      output.print(json);
    }
  }

  private static int countWithin(Any message) {
    try {
      return message.is(MsgExec.class) ? message.unpack(MsgExec.class).getMsgsCount() : 0;
    } catch (InvalidProtocolBufferException e) {
      throw new LocalFault("cannot read the node's answer", e);
    }
  }
}
