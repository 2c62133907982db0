package org.vatchain.app.swingset;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import com.google.protobuf.ByteString;
import java.math.RoundingMode;
import java.util.Optional;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.Item;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.ProposerMessage;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.proto.v1.MsgSetPace;

/**
 * How much work a block leaves to be done while validators vote, as a percentage of what the
 * parameters say. Each proposer may move it a step. The order of the work stays the kernel's, so
 * any pace is valid, and a validator can vote without running anything.
 *
 * @param height of the block that last moved it
 */
public record Pace(long percent, long height) {
  public static final long USUAL_PERCENT = 100;

  /** The next honest proposer undoes any one step, so a minority gains a block at most. */
  private static final long STEP_FACTOR = 2;

  private static final Item<Pace> LAST = Item.of(Mirror.STORE, "pace", Pace.class);

  public static long percentOf(StateView state) {
    return withinRange(last(state).percent, SwingsetParams.CURRENT.get(state));
  }

  /** The transaction that moves the pace as near to {@code wanted} as one block may, if any can. */
  public static Optional<ByteString> towards(long wanted, StateView state, long height) {
    long percent = nearest(wanted, state);
    MsgSetPace message = MsgSetPace.newBuilder().setHeight(height).setPercent(percent).build();
    return percent == percentOf(state)
        ? Optional.empty()
        : Optional.of(ProposerMessage.encode(message));
  }

  /** The kernel's parameters at today's pace. A slow one leaves the queues their room. */
  static KernelParams kernelParams(StateView state) {
    SwingsetParams params = SwingsetParams.CURRENT.get(state);
    KernelParams usual = params.kernel();
    long percent = withinRange(last(state).percent, params);
    long roomPercent = Math.max(USUAL_PERCENT, percent);
    return new KernelParams(
        Math.max(1, usual.backgroundComputrons() * percent / USUAL_PERCENT),
        Math.max(1, usual.foregroundComputrons() * percent / USUAL_PERCENT),
        usual.lanes(),
        usual.windowSize(),
        usual.deliveryComputronsMax(),
        Math.toIntExact(usual.backlogMax() * roomPercent / USUAL_PERCENT),
        Math.toIntExact(usual.inboundMax() * roomPercent / USUAL_PERCENT));
  }

  static void set(MsgSetPace message, Context context) {
    State state = context.state();
    long height = context.block().height();
    if (message.getHeight() != height || last(state).height == height) {
      throw ErrorCode.INVALID_REQUEST.because("a block moves only its own pace, and only once");
    } else if (nearest(message.getPercent(), state) != message.getPercent()) {
      throw ErrorCode.INVALID_REQUEST.because("the pace moves by one step, within pace_range");
    }
    LAST.set(state, new Pace(message.getPercent(), height));
    context.post(new Action.SetParams(kernelParams(state)));
  }

  private static long nearest(long wanted, StateView state) {
    long now = percentOf(state);
    long least = LongMath.divide(now, STEP_FACTOR, RoundingMode.UP);
    long most = now * STEP_FACTOR;
    return withinRange(
        Longs.constrainToRange(wanted, least, most), SwingsetParams.CURRENT.get(state));
  }

  private static long withinRange(long percent, SwingsetParams params) {
    long range = params.paceRange();
    return Longs.constrainToRange(percent, USUAL_PERCENT / range, USUAL_PERCENT * range);
  }

  private static Pace last(StateView state) {
    return LAST.find(state).orElse(new Pace(USUAL_PERCENT, 0));
  }
}
