package org.vatchain.cli;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import com.google.protobuf.Message;
import io.grpc.MethodDescriptor;
import java.util.Arrays;
import org.vatchain.app.release.Release;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.tx.SdkJson;
import org.vatchain.cosmos.tx.TxRules;

/** One of the SDK's modules whose parameters a command can change. */
public enum SdkModule {
  STAKING("v1beta1"),
  DISTRIBUTION("v1beta1"),
  SLASHING("v1beta1"),
  MINT("v1beta1"),
  GOV("v1");

  public static final String OPTION =
      "Those of staking, distribution, slashing, mint or gov, and not of vats.";

  private final String version;

  SdkModule(String version) {
    this.version = version;
  }

  static SdkModule parse(String name) {
    return Arrays.stream(values())
        .filter(module -> module.key().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new BadInput("the modules are " + Ascii.toLowerCase(Arrays.toString(values()))));
  }

  /** Its key in a genesis. */
  public String key() {
    return Ascii.toLowerCase(name());
  }

  /** The message that makes some changes, and keeps the rest as the node now has it. */
  public Message update(NodeClient node, String authority, JsonNode changes) {
    if (!(changes instanceof ObjectNode fields)) {
      throw new BadInput("the changes must be a JSON object");
    }
    ModuleSet modules = Release.CURRENT.describe();
    SdkJson json = modules.txRules().json();
    String scope = "cosmos." + key() + "." + version;
    QueryRouter.Route query = modules.queries().find(scope + ".Query/Params").orElseThrow();
    @SuppressWarnings("unchecked") // Every route takes and gives messages.
    var method = (MethodDescriptor<Message, Message>) query.method();
    ObjectNode params = (ObjectNode) json.write(node.ask(method, query.prototype())).path("params");
    TxRules.Route update =
        requireNonNull(modules.txRules().messages().get("/" + scope + ".MsgUpdateParams"));
    return json.read(
        Json.object().put("authority", authority).set("params", params.setAll(fields)),
        update.type().prototype());
  }
}
