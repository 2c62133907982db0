package org.vatchain.app.swingset;

import com.google.common.collect.Comparators;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.vatchain.app.gov.Governance;
import org.vatchain.app.sdk.BlockTime;
import org.vatchain.app.sdk.Events;
import org.vatchain.app.store.Item;
import org.vatchain.app.store.State;
import org.vatchain.app.store.StoreName;
import org.vatchain.app.text.Text;
import org.vatchain.app.vstorage.StreamCells;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Cdp;
import org.vatchain.kernel.api.Action;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.protocol.VatId;

/** The module's part in the phases of a block. */
public final class Swingset {
  /** The answers that the host owes, which open the next block's actions. */
  record Answers(List<Action.Answer> answers) {}

  private static final Item<Answers> OWED = Item.of(StoreName.SWINGSET, "answers", Answers.class);

  private Swingset() {}

  /** Drops what has expired, and gives the block's first actions. */
  public static List<Action.Answer> beginBlock(State state, BlockTime block) {
    Outcomes.expire(state, block.height() - Governance.PARAMS.get(state).outcomeBlocks());
    Uploads.expire(state, block.timeMillis());
    return OWED.get(state).answers();
  }

  /** Gives the authority the names of the vats that the genesis step started. */
  public static void nameGenesisVats(State state, List<VatSpec> vats, BlockOutput output) {
    // A vat that a vat creates may carry the same label, but it comes later.
    Map<String, VatId> firstIds = new HashMap<>();
    for (Report report : output.reports()) {
      if (report instanceof Report.VatChanged vat) {
        firstIds.merge(vat.name(), vat.id(), Comparators::min);
      } else if (report instanceof Report.VatEnded vat) {
        firstIds.merge(vat.name(), vat.id(), Comparators::min);
      }
    }
    for (VatSpec vat : vats) {
      VatName.reserve(state, vat.name(), null);
      VatName.settle(state, vat.name(), null, firstIds.get(vat.name()));
    }
  }

  /** Mirrors the output of a kernel step, and serves its requests. */
  public static void endBlock(
      State state, Events events, long height, long step, Cdp.Collected<BlockOutput> collected) {
    BlockOutput output = collected.output();
    output.reports().forEach(report -> mirror(state, events, height, report));

    // After the settlements, so that a vat can spend what a call in this block has brought it.
    StreamCells cells = new StreamCells();
    HostServices services = new HostServices(state, events, cells);
    List<Action.Answer> answers = new ArrayList<>();
    for (Report report : output.reports()) {
      if (report instanceof Report.Request request) {
        answers.add(services.answer(request));
      }
    }
    cells.write(state, height);
    OWED.set(state, new Answers(answers));
    Mirror.INBOUND_LENGTH.set(state, output.inboundLength());
    Mirror.KERNEL.set(state, new Mirror.KernelState(step, collected.hash(), output.backlog()));
  }

  private static void mirror(State state, Events events, long height, Report report) {
    if (report instanceof Report.Settled settled) {
      Outcomes.settle(state, events, height, settled);
    } else if (report instanceof Report.VatChanged vat) {
      Mirror.VATS.put(state, Mirror.id(vat.id()), vat);
    } else if (report instanceof Report.VatEnded vat) {
      Mirror.VATS.remove(state, Mirror.id(vat.id()));
      events.emit(
          "vat_ended",
          "id",
          vat.id(),
          "vat",
          Text.shorten(vat.name(), 100),
          "reason",
          Text.shorten(vat.reason(), 1000));
    } else if (report instanceof Report.BundleInstalled bundle) {
      Bytes id = Bytes.of(bundle.bundleId());
      Mirror.BUNDLES.put(state, id, Mirror.BUNDLES.find(state, id).orElse(height));
    } else if (report instanceof Report.Published vat && vat.published()) {
      Mirror.PUBLISHED.put(state, Bytes.of(vat.vat()), true);
    } else if (report instanceof Report.Published vat) {
      Mirror.PUBLISHED.remove(state, Bytes.of(vat.vat()));
    }
  }
}
