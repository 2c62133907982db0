package org.vatchain.node.monitor;

import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.DoubleSupplier;
import org.vatchain.app.chain.CommittedBlock;
import org.vatchain.cdp.Span;
import org.vatchain.kernel.api.BlockTrace;
import org.vatchain.kernel.api.Report;
import org.vatchain.worker.protocol.VatId;

/** The node's Prometheus metrics. */
final class Metrics {
  static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  /** Only so many vats have series of their own: those that were busy most recently. */
  static final int VATS_MAX = 200;

  private static final String PREFIX = "vatchain_";
  private static final String[] BY_VAT = {"vat", "name"};
  private static final double[] SECONDS = {
    0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10
  };

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter blocks = counter("blocks_total", "Blocks committed.");
  private final Counter txs = counter("txs_total", "Transactions in those blocks.");
  private final Counter deliveries = counter("deliveries_total", "Messages and notifications.");
  private final Counter computrons = counter("computrons_total", "Work that blocks were charged.");
  private final Counter faults = counter("vat_faults_total", "Steps that a vat's fault undid.");
  private final Counter skipped =
      counter("monitor_skipped_blocks_total", "Blocks whose steps went uncounted, to keep up.");
  private final Gauge blockTime = gauge("block_time_seconds", "The last block's consensus time.");
  private final Gauge inbound = gauge("inbound_length", "Actions that wait to be admitted.");
  private final Gauge backlog = gauge("backlog", "Inputs that are queued for vats.");
  private final Gauge pace = gauge("pace_percent", "The share of the usual budgets in force.");
  private final Gauge budget = gauge("background_computrons", "A lane's budget, at today's pace.");
  private final Histogram finalizing = histogram("finalize_seconds", "Time in FinalizeBlock.");
  private final Histogram committing = histogram("commit_seconds", "Time in Commit.");
  private final Histogram steps = histogram("step_seconds", "Time of a vat's step.", "phase");
  private final Counter vatSteps = counter("vat_steps_total", "A vat's steps.", BY_VAT);
  private final Counter vatComputrons = counter("vat_computrons_total", "Their cost.", BY_VAT);
  private final Counter vatBusy = counter("vat_busy_seconds_total", "Their time.", BY_VAT);
  private final Gauge vatQueue = gauge("vat_queue_length", "A vat's queued inputs.", BY_VAT);

  /** The labels of each vat that has series, the longest idle first. */
  private final Map<VatId, String[]> labelsByVat = new LinkedHashMap<>(16, 0.75f, true);

  /** One vat's share of a block. */
  private static final class Work {
    long steps;
    long computrons;
    long micros;
  }

  Metrics(Health health) {
    sample("height", "The last block committed.", () -> (double) health.read().height());
    sample("idle_seconds", "Time since a block or chunk.", () -> health.read().idleSeconds());
    sample("healthy", "1 if /health passes.", () -> health.read().status().isHealthy() ? 1 : 0);
    sample(
        "disk_free_bytes", "Room for the data.", () -> (double) health.read().disk().freeBytes());
    sample("disk_low", "1 if that is running out.", () -> health.read().disk().low() ? 1 : 0);
    JvmMemoryMetrics.builder().register(registry);
    JvmGarbageCollectorMetrics.builder().register(registry);
    ProcessMetrics.builder().register(registry);
  }

  /** Takes constant time. */
  void countBlock(CommittedBlock block) {
    blocks.inc();
    txs.inc(block.txs());
    deliveries.inc(block.output().deliveries());
    computrons.inc(block.output().computrons());
    blockTime.set(block.timeMillis() / 1e3);
    inbound.set((double) block.output().inboundLength());
    pace.set((double) block.pacePercent());
    budget.set((double) block.output().params().backgroundComputrons());
    backlog.set((double) block.output().backlog());
    finalizing.observe(block.finalizing().micros() / 1e6);
    committing.observe(block.committing().micros() / 1e6);
  }

  void countSkippedBlock() {
    skipped.inc();
  }

  /** For one thread only. */
  void countSteps(CommittedBlock block) {
    var background = steps.labelValues("background");
    var foreground = steps.labelValues("foreground");
    Map<VatId, Work> workByVat = new HashMap<>();
    for (BlockTrace.Step step : block.steps()) {
      Work work = workByVat.computeIfAbsent(step.vat(), vat -> new Work());
      work.steps++;
      work.computrons += step.output().computrons();
      work.micros += step.span().micros();
      if (!step.span().equals(Span.NONE)) {
        (step.background() ? background : foreground).observe(step.span().micros() / 1e6);
      }
      if (!step.output().outcome().counts()) {
        faults.inc();
      }
    }
    for (Report report : block.output().reports()) {
      if (report instanceof Report.VatChanged vat) {
        countVat(vat, workByVat.getOrDefault(vat.id(), new Work()));
      } else if (report instanceof Report.VatEnded vat) {
        forget(vat.id());
      }
    }
  }

  byte[] scrape() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, registry.scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toByteArray();
  }

  private void countVat(Report.VatChanged vat, Work work) {
    String[] labels =
        labelsByVat.computeIfAbsent(
            vat.id(), id -> new String[] {id.toString(), Steps.label(vat.name())});
    vatSteps.labelValues(labels).inc(work.steps);
    vatComputrons.labelValues(labels).inc(work.computrons);
    vatBusy.labelValues(labels).inc(work.micros / 1e6);
    vatQueue.labelValues(labels).set((double) vat.inputQueueLength());
    if (labelsByVat.size() > VATS_MAX) {
      forget(labelsByVat.keySet().iterator().next());
    }
  }

  private void forget(VatId vat) {
    String[] labels = labelsByVat.remove(vat);
    if (labels != null) {
      vatSteps.remove(labels);
      vatComputrons.remove(labels);
      vatBusy.remove(labels);
      vatQueue.remove(labels);
    }
  }

  private Counter counter(String name, String help, String... labels) {
    return Counter.builder()
        .name(PREFIX + name)
        .help(help)
        .labelNames(labels)
        .withoutExemplars()
        .register(registry);
  }

  private Gauge gauge(String name, String help, String... labels) {
    return Gauge.builder()
        .name(PREFIX + name)
        .help(help)
        .labelNames(labels)
        .withoutExemplars()
        .register(registry);
  }

  private Histogram histogram(String name, String help, String... labels) {
    return Histogram.builder()
        .name(PREFIX + name)
        .help(help)
        .labelNames(labels)
        .classicOnly()
        .classicUpperBounds(SECONDS)
        .withoutExemplars()
        .register(registry);
  }

  private void sample(String name, String help, DoubleSupplier value) {
    GaugeWithCallback.builder()
        .name(PREFIX + name)
        .help(help)
        .callback(gauge -> gauge.call(value.getAsDouble()))
        .register(registry);
  }
}
