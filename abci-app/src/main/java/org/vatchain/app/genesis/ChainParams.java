package org.vatchain.app.genesis;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.util.JsonFormat;
import java.util.List;
import org.vatchain.app.coins.Coins;
import org.vatchain.app.crypto.Address;
import org.vatchain.app.proto.v1.Params;
import org.vatchain.app.text.Json;
import org.vatchain.app.text.Text;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.api.KernelParams;

/**
 * What the authority may change. {@code vatchain/v1/tx.proto} explains each.
 *
 * @param actionFee coins, as text
 */
public record ChainParams(
    KernelParams kernel,
    long actionGas,
    String actionFee,
    boolean anyoneMayDeploy,
    List<Address> deployers,
    long outcomeBlocks) {
  /** The fee is what the gas costs at the default price, so a client need not know of it. */
  public static final ChainParams DEFAULT =
      new ChainParams(KernelParams.DEFAULT, 100_000, "1000ubld", false, List.of(), 1000);

  public ChainParams {
    require("action_gas", actionGas, 0, 1_000_000_000);
    require("the number of deployers", deployers.size(), 0, 100);
    require("outcome_blocks", outcomeBlocks, 1, 1_000_000);
    actionFee = Coins.parse(Text.shorten(actionFee, 1000)).toString();
  }

  public static ChainParams fromProto(Params params) {
    return new ChainParams(
        new KernelParams(
            params.getBackgroundComputrons(),
            params.getForegroundComputrons(),
            params.getLanes(),
            params.getWindowSize(),
            params.getDeliveryComputronsMax(),
            params.getBacklogMax(),
            params.getInboundMax()),
        params.getActionGas(),
        params.getActionFee(),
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
  public ChainParams with(JsonNode changes) {
    ObjectNode merged = toJson();
    new Fields(changes, ImmutableList.copyOf(merged.fieldNames())).copyTo(merged);
    var params = Params.newBuilder();
    try {
      JsonFormat.parser().merge(merged.toString(), params);
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput(Text.escape(String.valueOf(e.getMessage())), e);
    }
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

  private static void require(String name, long value, long min, long max) {
    if (value < min || value > max) {
      throw new BadInput(name + " must be from " + min + " to " + max + ", not " + value);
    }
  }
}
