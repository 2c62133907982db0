package org.vatchain.node.monitor;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.net.MediaType;
import com.google.common.primitives.Longs;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.chain.Consoles;
import org.vatchain.app.net.Pages;
import org.vatchain.app.net.RestReply;
import org.vatchain.app.query.ProtoJson;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Span;
import org.vatchain.cdp.disk.Shipped;
import org.vatchain.cdp.text.Text;
import org.vatchain.worker.protocol.VatId;

/** The monitor's paths. The dashboard reads all else that it shows from the ordinary queries. */
final class MonitorPages implements Pages {
  private static final int VATS_MAX = 100;
  private static final int SEARCH_CHARS_MAX = 200;
  private static final Pattern ASSET = Pattern.compile("/(dashboard/[a-z-]{1,32}\\.([a-z]+))");
  private static final ImmutableMap<String, MediaType> ASSET_TYPES =
      ImmutableMap.of(
          "js", MediaType.TEXT_JAVASCRIPT_UTF_8,
          "css", MediaType.CSS_UTF_8,
          "svg", MediaType.SVG_UTF_8);
  private static final ObjectMapper MAPPER =
      JsonMapper.builder().enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE).build();

  /**
   * What the dashboard polls.
   *
   * @param startedMicros changes when the node restarts, perhaps as another chain, or restores a
   *     state
   */
  record Live(
      long startedMicros, long nowMicros, Health.Reading health, List<Timeline.Block> blocks) {}

  private final Health health;
  private final Metrics metrics;
  private final Timeline timeline;
  private final Calls calls;
  private final Storage storage;
  private final Consoles consoles;
  private final ProtoJson protoJson;

  MonitorPages(
      Health health,
      Metrics metrics,
      Timeline timeline,
      Calls calls,
      Storage storage,
      Chain chain) {
    this.health = health;
    this.metrics = metrics;
    this.timeline = timeline;
    this.calls = calls;
    this.storage = storage;
    consoles = chain.announcer().consoles();
    protoJson = new ProtoJson(chain.modules());
  }

  @Override
  public Optional<Renderer> at(String path) {
    return switch (path) {
      case "/" -> resource("dashboard/index.html", MediaType.HTML_UTF_8);
      case "/health" -> Optional.of(this::health);
      case "/metrics" -> Optional.of(unused -> metrics());
      case "/dashboard/live" -> Optional.of(this::live);
      case "/dashboard/calls" -> Optional.of(this::calls);
      case "/dashboard/vat" -> Optional.of(this::vatHistory);
      case "/dashboard/call" -> Optional.of(this::call);
      case "/dashboard/sizes" -> Optional.of(this::sizes);
      case "/dashboard/snapshots" -> Optional.of(unused -> json(200, storage.snapshots()));
      case "/vatchain/v1/console" -> Optional.of(this::console);
      default -> asset(path);
    };
  }

  private RestReply health(Map<String, String> parameters) {
    Health.Reading reading =
        parameters.containsKey("stall")
            ? health.read(Duration.ofSeconds(number(parameters, "stall")))
            : health.read();
    return json(reading.status().isHealthy() ? 200 : 503, reading);
  }

  private RestReply metrics() {
    return RestReply.of(200, MediaType.parse(Metrics.CONTENT_TYPE), metrics.scrape());
  }

  private RestReply live(Map<String, String> parameters) {
    List<Timeline.Block> blocks = timeline.after(number(parameters, "after"));
    return json(200, new Live(timeline.startedMicros(), Span.nowMicros(), health.read(), blocks));
  }

  private RestReply calls(Map<String, String> parameters) {
    String kind = parameters.getOrDefault("kind", "all");
    String words = parameters.getOrDefault("find", "");
    if (words.length() > SEARCH_CHARS_MAX) {
      throw new BadInput("a search has at most " + SEARCH_CHARS_MAX + " characters");
    }
    return json(
        200,
        calls.search(
            Enums.getIfPresent(CallList.Kind.class, Ascii.toUpperCase(kind))
                .toJavaUtil()
                .orElseThrow(() -> new BadInput("there is no kind of call " + Text.quote(kind))),
            words,
            parameters.containsKey("before") ? number(parameters, "before") : Long.MAX_VALUE));
  }

  private RestReply call(Map<String, String> parameters) {
    return calls
        .follow(parameters.getOrDefault("id", ""))
        .map(followed -> json(200, followed))
        .orElseGet(() -> json(404, Map.of("message", "this node no longer remembers that call")));
  }

  private RestReply vatHistory(Map<String, String> parameters) {
    return json(
        200,
        calls.historyOf(parameters.getOrDefault("vat", ""), parameters.getOrDefault("name", "")));
  }

  private RestReply console(Map<String, String> parameters) {
    return json(
        200,
        protoJson.write(
            consoles.recent(parameters.getOrDefault("vat", ""), number(parameters, "after"))));
  }

  private RestReply sizes(Map<String, String> parameters) {
    List<String> vats =
        Splitter.on(',').omitEmptyStrings().splitToList(parameters.getOrDefault("vats", ""));
    if (vats.size() > VATS_MAX) {
      throw new BadInput("ask for at most " + VATS_MAX + " vats, not " + vats.size());
    }
    return json(200, storage.sizes(vats.stream().map(MonitorPages::vat).toList()));
  }

  private static Optional<Renderer> asset(String path) {
    Matcher asset = ASSET.matcher(path);
    MediaType type = asset.matches() ? ASSET_TYPES.get(asset.group(2)) : null;
    return type == null ? Optional.empty() : resource(asset.group(1), type);
  }

  private static Optional<Renderer> resource(String name, MediaType type) {
    return Optional.ofNullable(MonitorPages.class.getResource(name))
        .map(url -> unused -> RestReply.of(200, type, Shipped.bytes(MonitorPages.class, name)));
  }

  private static RestReply json(int httpStatus, Object value) {
    try {
      return RestReply.of(httpStatus, MediaType.JSON_UTF_8, MAPPER.writeValueAsBytes(value));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static VatId vat(String text) {
    return VatId.parse(text)
        .orElseThrow(() -> new BadInput("a vat's id is like v7, not " + Text.quote(text)));
  }

  private static long number(Map<String, String> parameters, String name) {
    String text = parameters.getOrDefault(name, "0");
    Long number = Longs.tryParse(text);
    if (number == null || number < 0) {
      throw new BadInput(name + " must be a whole number, not " + Text.quote(text));
    }
    return number;
  }
}
