package org.vatchain.app.swingset;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.protobuf.Descriptors.FieldDescriptor;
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
import org.vatchain.cosmos.module.Naming;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.proto.v1.MsgUpdateParams;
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
    long outcomeBlocks,
    Rates rates,
    int paceRange) {
  private static final int PACE_RANGE = 20;
  private static final long ACTION_FEE = 1000;

  /** What work and space cost a vat. */
  public record Rates(long actionComputrons, long rentComputrons) {
    public static final Rates DEFAULT = new Rates(10_000_000, 2_000_000);
  }

  /** The parameters in the store. Those that came later have keys of their own. */
  public static final class Stored {
    record First(
        KernelParams kernel,
        long actionGas,
        String actionFee,
        boolean anyoneMayDeploy,
        List<Address> deployers,
        long outcomeBlocks) {}

    private final Item<First> first = Item.of(ChainState.STORE, "params", First.class);
    private final Item<Rates> rates = Item.of(ChainState.STORE, "rates", Rates.class);
    private final Item<Integer> paceRange = Item.of(ChainState.STORE, "pace_range", Integer.class);

    public SwingsetParams get(StateView state) {
      First most = first.get(state);
      return new SwingsetParams(
          most.kernel,
          most.actionGas,
          most.actionFee,
          most.anyoneMayDeploy,
          most.deployers,
          most.outcomeBlocks,
          rates.find(state).orElse(Rates.DEFAULT),
          paceRange.find(state).orElse(PACE_RANGE));
    }

    void set(State state, SwingsetParams all) {
      first.set(
          state,
          new First(
              all.kernel,
              all.actionGas,
              all.actionFee,
              all.anyoneMayDeploy,
              all.deployers,
              all.outcomeBlocks));
      rates.set(state, all.rates);
      paceRange.set(state, all.paceRange);
    }
  }

  /** The fee is what the gas costs at the default price, so a client need not know of it. */
  public static final SwingsetParams DEFAULT =
      new SwingsetParams(
          KernelParams.DEFAULT,
          100_000,
          ACTION_FEE + Naming.DEFAULT.denom(),
          false,
          List.of(),
          1000,
          Rates.DEFAULT,
          PACE_RANGE);

  public static final Stored CURRENT = new Stored();

  /** Refuses values out of range. Stored ones are not checked, so that a bound can tighten. */
  private static SwingsetParams fromProto(Params params, SwingsetParams otherwise) {
    int paceRange = params.hasPaceRange() ? params.getPaceRange() : otherwise.paceRange;
    require("pace_range", paceRange, 1, 100);
    Rates rates =
        new Rates(
            params.hasActionComputrons()
                ? params.getActionComputrons()
                : otherwise.rates.actionComputrons,
            params.hasRentComputrons()
                ? params.getRentComputrons()
                : otherwise.rates.rentComputrons);
    require("action_computrons", rates.actionComputrons, 100_000, 2_000_000_000);
    require("rent_computrons", rates.rentComputrons, 0, 1_000_000_000);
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
        params.getOutcomeBlocks(),
        rates,
        paceRange);
  }

  /** The defaults, with the action fee in a chain's own coin. */
  public static SwingsetParams defaultsIn(String denom) {
    return DEFAULT.with(Json.object().put("action_fee", ACTION_FEE + denom));
  }

  public static SwingsetParams fromProto(Params params) {
    return fromProto(params, DEFAULT);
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
        .setActionComputrons(rates.actionComputrons)
        .setRentComputrons(rates.rentComputrons)
        .setPaceRange(paceRange)
        .build();
  }

  /** A copy as an update leaves it. */
  SwingsetParams after(MsgUpdateParams update) {
    if (update.getOnlyCount() == 0) {
      return fromProto(update.getParams(), this);
    }
    Params.Builder params = toProto().toBuilder();
    for (String name : update.getOnlyList()) {
      FieldDescriptor field = Params.getDescriptor().findFieldByName(name);
      if (field == null) {
        throw new BadInput("there is no parameter " + Text.quote(name));
      }
      params.setField(field, update.getParams().getField(field));
    }
    return fromProto(params.build(), this);
  }

  /** A copy with the changes in a JSON object, such as {@code {"lanes": 8}}. */
  public SwingsetParams with(JsonNode changes) {
    ObjectNode merged = toJson();
    new Fields(changes, ImmutableList.copyOf(merged.fieldNames())).copyTo(merged);
    var params = Params.newBuilder();
    merged.forEachEntry((name, value) -> params.mergeFrom(only(name, value)));
    return fromProto(params.build(), this);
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
