package org.vatchain.app.chain;

import java.util.List;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.Span;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.proto.abci.Event;

/**
 * What a block did, and when, for logs and displays.
 *
 * @param timeMillis the consensus time
 * @param pacePercent the pace that it left for the next
 * @param events its own, without its transactions'
 * @param steps those that it collected. The first block's begin with those of the genesis
 */
public record CommittedBlock(
    long height,
    long timeMillis,
    Hash appHash,
    int txs,
    long pacePercent,
    BlockOutput output,
    List<Event> events,
    List<BlockTrace.Step> steps,
    Span finalizing,
    Span committing) {

  /** The actions and inputs that it left queued. */
  public long waiting() {
    return output.inboundLength() + output.backlog();
  }
}
