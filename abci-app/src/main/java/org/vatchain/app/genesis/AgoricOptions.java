package org.vatchain.app.genesis;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.module.Fields;

/**
 * The keys of a swingset config that are for Agoric's own kernel. One that only tunes that kernel
 * is passed over. One that the vats would miss is refused.
 */
final class AgoricOptions {
  static final ImmutableList<String> OF_CONFIG =
      ImmutableList.of(
          "$comment",
          "$schema",
          "bundleCachePath",
          "bundleFormat",
          "clearStorageSubtrees",
          "coreProposals",
          "defaultManagerType",
          "defaultReapGCKrefs",
          "defaultReapInterval",
          "devices",
          "exportStorageSubtrees",
          "includeDevDependencies",
          "pinBootstrapRoot",
          "relaxDurabilityRules",
          "snapshotInitial",
          "snapshotInterval");

  static final ImmutableList<String> OF_VAT =
      ImmutableList.of(
          "description",
          "enableDisavow",
          "enablePipelining",
          "enableSetup",
          "managerType",
          "neverReap",
          "nodeOptions",
          "reapGCKrefs",
          "reapInterval",
          "useTranscript",
          "virtualObjectCacheSize");

  private static final ImmutableMap<String, String> WHY_REFUSED =
      ImmutableMap.of(
          "devices", "the only devices are vatAdmin's and the timer's",
          "enablePipelining", "messages to a promise wait in the kernel",
          "enableSetup", "every JavaScript vat runs on liveslots",
          "relaxDurabilityRules", "only durable objects can be stored durably");

  private AgoricOptions() {}

  /** Reads an object that may have Agoric's keys beside ours. */
  static Fields beside(JsonNode object, List<String> ours, List<String> agorics) {
    Fields fields = new Fields(object, ImmutableList.copyOf(Iterables.concat(ours, agorics)));
    WHY_REFUSED.forEach(
        (key, why) -> {
          if (object.path(key).asBoolean() || !object.path(key).isEmpty()) {
            throw new BadInput(key + " is refused, since " + why);
          }
        });

    return fields;
  }
}
