package org.vatchain.app.swingset;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.ChainState;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.store.Item;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.proto.v1.Params;

/**
 * What the authority may change. {@code vatchain/v1/tx.proto} explains each.
 *
 * @param actionFee coins, as text
 */
public record SwingsetParams(
    KernelParams kernel,
    long actionGas,
    String actionFee,
    boolean anyoneMayDeploy,
    List<Address> deployers,
    long outcomeBlocks) {
  /** The fee is what the gas costs at the default price, so a client need not know of it. */
  public static final SwingsetParams DEFAULT =
      new SwingsetParams(KernelParams.DEFAULT, 100_000, "1000ubld", false, List.of(), 1000);

  public static final Item<SwingsetParams> CURRENT =
      Item.of(ChainState.STORE, "params", SwingsetParams.class);

  /** Refuses values out of range. Stored ones are not checked, so that a bound can tighten. */
  public static SwingsetParams fromProto(Params params) {
    require("action_gas", params.getActionGas(), 0, 1_000_000_000);
    require("the number of deployers", params.getDeployersCount(), 0, 100);
    require("outcome_blocks", params.getOutcomeBlocks(), 1, 1_000_000);
    return new SwingsetParams(
        new KernelParams(
                params.getBackgroundComputrons(),
                params.getForegroundComputrons(),
                params.getLanes(),
                params.getWindowSize(),
                params.getDeliveryComputronsMax(),
                params.getBacklogMax(),
                params.getInboundMax())
            .checked(),
        params.getActionGas(),
        Coins.parse(Text.shorten(params.getActionFee(), 1000)).toString(),
        params.getAnyoneMayDeploy(),
        params.getDeployersList().stream().map(Address::parse).toList(),
        params.getOutcomeBlocks());
  }

  public Params toProto() {
    return Params.newBuilder()
        .setBackgroundComputrons(kernel.backgroundComputrons())
        .setForegroundComputrons(kernel.foregroundComputrons())
        .setLanes(kernel.lanes())
        .setWindowSize(kernel.windowSize())
        .setDeliveryComputronsMax(kernel.deliveryComputronsMax())
        .setBacklogMax(kernel.backlogMax())
        .setInboundMax(kernel.inboundMax())
        .setActionGas(actionGas)
        .setActionFee(actionFee)
        .setAnyoneMayDeploy(anyoneMayDeploy)
        .addAllDeployers(Lists.transform(deployers, Address::toString))
        .setOutcomeBlocks(outcomeBlocks)
        .build();
  }

  /** A copy with the changes in a JSON object, such as {@code {"lanes": 8}}. */
  public SwingsetParams with(JsonNode changes) {
    ObjectNode merged = toJson();
    new Fields(changes, ImmutableList.copyOf(merged.fieldNames())).copyTo(merged);
    var params = Params.newBuilder();
    merged.forEachEntry((name, value) -> params.mergeFrom(only(name, value)));
    return fromProto(params.build());
  }

  public ObjectNode toJson() {
    try {
      JsonFormat.Printer printer =
          JsonFormat.printer().preservingProtoFieldNames().alwaysPrintFieldsWithNoPresence();
      return (ObjectNode) Json.parse("params", printer.print(toProto()));
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("the parameters hold no Any", e);
    }
  }

  /** Reads one parameter by itself, since the parser's errors do not say which is wrong. */
  private static Params only(String name, JsonNode value) {
    if (value.isNull()) {
      throw new BadInput(name + " is null: give it a value, or leave it out");
    }
    var params = Params.newBuilder();
    try {
      JsonFormat.parser().merge(Json.object().set(name, value).toString(), params);
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput(name + ": " + Text.escape(String.valueOf(e.getMessage())), e);
    }
    return params.build();
  }

  private static void require(String name, long value, long min, long max) {
    if (value < min || value > max) {
      throw new BadInput(name + " must be from " + min + " to " + max + ", not " + value);
    }
  }
}
