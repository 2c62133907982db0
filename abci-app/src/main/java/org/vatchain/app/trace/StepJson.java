package org.vatchain.app.trace;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import java.util.List;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Effect;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Outcome;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.Resolution;

/** A step as a line of the delivery log. Only consensus data goes in, so replicas write alike. */
public final class StepJson {
  /** A difference beyond this still shows in the step's hash. */
  private static final int BODY_CHARS_MAX = 4096;

  private StepJson() {}

  /** The name of a type of delivery, effect or outcome, such as {@code notify}. */
  public static String nameOf(Class<?> type) {
    return Ascii.toLowerCase(type.getSimpleName());
  }

  static ObjectNode of(long height, BlockTrace.Step step) {
    ObjectNode line =
        Json.object()
            .put("height", height)
            .put("vat", step.vat().toString())
            .put("name", step.vatName())
            .put("step", step.step())
            .put("phase", step.background() ? "background" : "foreground");
    line.set("delivery", delivery(step.input().delivery()));
    ArrayNode effects = line.putArray("effects");
    step.output().effects().forEach(effect -> effects.add(effect(effect)));
    line.set("outcome", outcome(step.output().outcome()));
    return line.put("computrons", step.output().computrons()).put("hash", Text.hex(step.hash()));
  }

  private static ObjectNode delivery(Delivery delivery) {
    ObjectNode json = typed(delivery);
    if (delivery.message() != null) {
      putMessage(json, delivery.message());
    } else if (delivery instanceof Delivery.Notify notify) {
      putResolutions(json, notify.resolutions());
    } else if (delivery instanceof Delivery.Create create) {
      putProgram(json, create.program());
      putData(json.putObject("parameters"), create.parameters());
    } else if (delivery instanceof Delivery.Upgrade upgrade) {
      putProgram(json, upgrade.program());
      putData(json.putObject("parameters"), upgrade.parameters());
    } else if (delivery instanceof Delivery.Replay replay) {
      putProgram(json, replay.program());
      json.put("dryRun", replay.dryRun());
    } else if (delivery instanceof Delivery.Release release) {
      putKrefs(json, "dropExports", release.dropExports());
      putKrefs(json, "retireExports", release.retireExports());
      putKrefs(json, "retireImports", release.retireImports());
    }
    return json;
  }

  private static ObjectNode effect(Effect effect) {
    ObjectNode json = typed(effect);
    if (effect instanceof Effect.Send send) {
      putMessage(json, send.message());
    } else if (effect instanceof Effect.Resolve resolve) {
      putResolutions(json, resolve.resolutions());
    } else if (effect instanceof Effect.Subscribe subscribe) {
      json.put("promise", name(subscribe.promise()));
    }
    return json;
  }

  private static ObjectNode outcome(Outcome outcome) {
    ObjectNode json = typed(outcome);
    if (outcome instanceof Outcome.Undone undone) {
      putData(json, undone.reason());
    } else if (outcome instanceof Outcome.Faulted faulted) {
      putData(json, faulted.reason());
    } else if (outcome instanceof Outcome.Ended ended) {
      putData(json.put("failed", ended.failed()), ended.reason());
    }
    return json;
  }

  private static ObjectNode typed(Object variant) {
    return Json.object().put("type", nameOf(variant.getClass()));
  }

  private static void putMessage(ObjectNode json, Message message) {
    putData(json.put("target", name(message.target())), message.methargs());
    if (message.result() != null) {
      json.put("result", name(message.result()));
    }
  }

  private static void putResolutions(ObjectNode json, List<Resolution> resolutions) {
    ArrayNode all = json.putArray("resolutions");
    for (Resolution resolution : resolutions) {
      ObjectNode one = all.addObject().put("promise", name(resolution.promise()));
      putData(one.put("rejected", resolution.rejected()), resolution.data());
    }
  }

  private static void putProgram(ObjectNode json, Program program) {
    json.put("workerVersion", program.workerVersion()).put("program", program.name());
  }

  private static void putData(ObjectNode json, CapData data) {
    putKrefs(json.put("body", Text.shorten(data.body(), BODY_CHARS_MAX)), "slots", data.slots());
  }

  private static void putKrefs(ObjectNode json, String key, List<? extends Kref> krefs) {
    ArrayNode names = json.putArray(key);
    krefs.forEach(kref -> names.add(name(kref)));
  }

  /** Spelt out, since a record's own text may differ between JDKs. */
  private static String name(Kref kref) {
    if (kref instanceof Kref.Service service) {
      return "service:" + service.kind() + ":" + service.subject();
    } else if (kref instanceof Kref.Device device) {
      return "device:" + device.service().kind() + ":" + device.service().subject();
    } else if (kref instanceof Kref.Bundlecap bundlecap) {
      return "bundle:" + bundlecap.id();
    }
    return kref.toString();
  }
}
