package org.vatchain.app.swingset;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashSet;
import org.vatchain.app.vstorage.RemovalBudget;
import org.vatchain.app.vstorage.StoragePath;
import org.vatchain.app.vstorage.StorageWriter;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.sdk.BlockMeter;
import org.vatchain.cosmos.tx.Context;

/** The vstorage path {@code bundles}, at which Agoric's clients await a bundle's installation. */
final class BundleStream {
  private static final StoragePath PATH = StoragePath.parse("bundles");

  /** A block's notices share one cell, which holds a megabyte. */
  static final BlockMeter.Quota QUOTA = new BlockMeter.Quota("bundles", 1000);

  /** What a message posts. The kernel installs a bundle in the same block, or never. */
  record Installing(String bundleId) {}

  private BundleStream() {}

  static void publish(Context context) {
    StorageWriter writer = new StorageWriter(context.state(), new RemovalBudget());
    for (Installing each : new LinkedHashSet<>(context.collect(Installing.class))) {
      boolean installed = Mirror.BUNDLES.find(context.state(), Bytes.of(each.bundleId)).isPresent();
      ObjectNode body =
          Json.object()
              .put("endoZipBase64Sha512", each.bundleId.substring("b1-".length()))
              .put("error", installed ? null : "the chain has no room for more bundles")
              .put("installed", installed);
      ObjectNode capData = Json.object().put("body", "#" + body);
      capData.putArray("slots");
      writer.append(PATH, capData.toString());
    }
    writer.finish(context.block().height(), context.events());
  }
}
