package org.vatchain.cli.e2e;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import com.google.common.collect.TreeMultiset;
import com.google.common.io.Files;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.util.Timestamps;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.cdp.text.Json;
import org.vatchain.client.grpc.BundleUpload;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgUpdateParams;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.QueryStatusResponse;
import org.vatchain.proto.v1.Vat;
import org.vatchain.proto.v1.VatFunds;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetPlan;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/**
 * Four validators on real CometBFT, on which anyone may deploy, with ten careless vats at once and
 * a quiet one. {@code -Dvatchain.params} changes further parameters.
 */
class CarelessSoak {
  private static final int VALIDATORS = 4;
  private static final Duration BLOCK_TIME = Duration.ofSeconds(1);
  private static final Duration CALL_INTERVAL = Duration.ofMillis(200);
  private static final Duration CALM = Duration.ofSeconds(15);
  private static final Duration EXEMPT_STORM = Duration.ofSeconds(60);
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** Half of what a simulation quotes, which shortens the storm. */
  private static final TxTerms DEPLOYING = TxTerms.AUTOMATIC.withGas(6_000_000);

  private static final TxTerms FIXED_GAS = TxTerms.AUTOMATIC.withGas(200_000);

  /** Each vat, and what it is set to do. */
  private static final ImmutableMap<String, String> VICES =
      ImmutableMap.of(
          "looper", "[\"loops\"]",
          "ping", "[\"pingPong\", \"pong\"]",
          "pong", "[\"pingPong\", \"ping\"]",
          "doubler", "[\"doubling\", \"redoubler\"]",
          "redoubler", "[\"doubling\", \"doubler\"]",
          "waker", "[\"timers\"]",
          "poller", "[\"polling\"]",
          "glutton", "[\"memory\"]",
          "hoarder", "[\"storage\"]",
          "babbler", "[\"console\"]");

  /**
   * What a quiet vat's caller saw over some time. A call that settles in its own block takes one.
   */
  private record Spell(
      double blockSeconds, double longestSeconds, long pace, Multiset<Long> blocksTaken) {
    double withinTwoBlocks() {
      return (double) (blocksTaken.count(1L) + blocksTaken.count(2L)) / blocksTaken.size();
    }
  }

  private record Usage(long memoryMegabytes, long diskMegabytes) {}

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private final List<Service> services = new ArrayList<>();
  private Shell shell;
  private Testnet testnet;
  private NodeClient node;

  @BeforeEach
  void start() {
    shell = new Shell(directory);
    List<AppConfig> configs = Collections.nCopies(VALIDATORS, AppConfig.DEFAULT);
    testnet =
        Testnet.create(
            directory.resolve("net"),
            new TestnetPlan(
                "careless",
                configs,
                UnaryOperator.identity(),
                false,
                Shell.freePorts(),
                BLOCK_TIME,
                null));
    CometBinary.pinned();
    testnet.nodes().forEach(each -> services.add(new Service(shell, each)));
    assertThat(Poll.within(PATIENCE, () -> services.stream().allMatch(one -> one.height() > 1)))
        .isTrue();
    node = testnet.nodes().get(0).connect();
    TxSender authority = sender("authority", TxTerms.AUTOMATIC);
    SwingsetParams params =
        SwingsetParams.fromProto(node.vats().params().getParams())
            .with(Json.object().put("anyone_may_deploy", true))
            .with(Json.parse("params", System.getProperty("vatchain.params", "{}")));
    authority.commit(
        MsgUpdateParams.newBuilder()
            .setAuthority(authority.address().toString())
            .setParams(params.toProto())
            .build());
  }

  @AfterEach
  void stop() {
    node.close();
    shell.close();
  }

  @Test
  void strangersVatsPauseByThemselves() {
    Spell calm = unleash("alice");
    Usage before = usage();

    Spell storm = callTheQuietVatUntil(this::areAllPaused);
    Usage paused = usage();
    Spell after = callTheQuietVatFor(CALM);
    Usage later = usage();

    System.out.printf(
        "billed%ncalm %s%nstorm %s%nafter %s%n%s, then %s, then %s%n",
        calm, storm, after, before, paused, later);
    assertNoHoldUp(calm, storm);
    assertThat(later.memoryMegabytes()).isLessThan(paused.memoryMegabytes() * 11 / 10);
    assertThat(later.diskMegabytes()).isLessThan(paused.diskMegabytes() * 11 / 10);
  }

  @Test
  void theAuthoritysVatsRunOnAndHoldUpNobody() {
    Spell calm = unleash("authority");

    Spell storm = callTheQuietVatFor(EXEMPT_STORM);

    System.out.printf("exempt%ncalm %s%nstorm %s%n%s%n", calm, storm, usage());
    assertNoHoldUp(calm, storm);
  }

  private void assertNoHoldUp(Spell calm, Spell storm) {
    assertThat(storm.withinTwoBlocks()).isGreaterThanOrEqualTo(0.99);
    assertThat(storm.blockSeconds()).isLessThan(1.25 * calm.blockSeconds());
    long height = node.vats().status().getHeight();
    assertThat(
            Poll.within(PATIENCE, () -> services.stream().allMatch(one -> one.height() > height)))
        .isTrue();
  }

  /** Deploys the vats, and sets them going. Returns what it was like just before. */
  private Spell unleash(String owner) {
    Bundle bundle = Bundler.bundle(List.of(Path.of("../abci-app/src/test/js/careless.js"))).get(0);
    TxSender sender = sender(owner, DEPLOYING);
    BundleUpload.install(node, sender(owner, TxTerms.AUTOMATIC), bundle);
    List<String> names = Lists.asList("quiet", VICES.keySet().toArray(String[]::new));
    for (String name : names) {
      sender.broadcast(
          MsgDeploy.newBuilder()
              .setSender(sender.address().toString())
              .setName(name)
              .setBundleId(bundle.id())
              .setParameters(Json.object().put("name", name).toString())
              .build());
    }
    assertThat(Poll.within(PATIENCE, () -> names.stream().allMatch(this::isPublished))).isTrue();
    // The first is for the JVMs to warm up.
    callTheQuietVatFor(CALM);
    Spell calm = callTheQuietVatFor(CALM);
    TxSender starter = sender(owner, FIXED_GAS);
    VICES.forEach((name, args) -> starter.broadcast(call(starter, name, "begin", args)));
    return calm;
  }

  @CanIgnoreReturnValue
  private Spell callTheQuietVatFor(Duration time) {
    Stopwatch watch = Stopwatch.createStarted();
    return callTheQuietVatUntil(() -> watch.elapsed().compareTo(time) > 0);
  }

  private Spell callTheQuietVatUntil(BooleanSupplier over) {
    TxSender caller = sender("bob", FIXED_GAS);
    List<String> hashes = new ArrayList<>();
    NavigableMap<Long, Long> millisByHeight = new TreeMap<>();
    for (Stopwatch watch = Stopwatch.createStarted();
        hashes.size() < 10 || !over.getAsBoolean(); ) {
      assertThat(watch.elapsed())
          .as(() -> Lists.transform(node.vats().all(), Vat::getFunds).toString())
          .isLessThan(PATIENCE);
      hashes.add(caller.broadcast(call(caller, "quiet", "toil", "[10]")));
      QueryStatusResponse status = node.vats().status();
      millisByHeight.put(status.getHeight(), Timestamps.toMillis(status.getTime()));
      Uninterruptibles.sleepUninterruptibly(CALL_INTERVAL);
    }
    Multiset<Long> blocksTaken = TreeMultiset.create();
    hashes.forEach(hash -> blocksTaken.add(blocksTakenBy(hash)));
    long longest = 0;
    for (Map.Entry<Long, Long> block : millisByHeight.entrySet()) {
      long before = millisByHeight.getOrDefault(block.getKey() - 1, block.getValue());
      longest = Math.max(longest, block.getValue() - before);
    }
    double millis = millisByHeight.lastEntry().getValue() - millisByHeight.firstEntry().getValue();
    long blocks = millisByHeight.lastKey() - millisByHeight.firstKey();
    return new Spell(
        Math.round(millis / blocks) / 1e3,
        longest / 1e3,
        node.vats().status().getPace(),
        blocksTaken);
  }

  private long blocksTakenBy(String hash) {
    QueryOutcomeResponse outcome =
        Poll.first(
                PATIENCE,
                () -> node.vats().outcome(hash, 0).filter(each -> each.getSettledHeight() > 0))
            .orElseThrow();
    assertThat(outcome.getResult()).isEqualTo("45");
    return outcome.getSettledHeight() - outcome.getQueuedHeight() + 1;
  }

  /** Of all four nodes, with their engines and CometBFT. */
  private Usage usage() {
    long kilobytes = 0;
    for (ProcessHandle process : ProcessHandle.current().descendants().toList()) {
      Matcher resident = Pattern.compile("VmRSS:\\s*(\\d+)").matcher(statusOf(process));
      kilobytes += resident.find() ? Long.parseLong(resident.group(1)) : 0;
    }
    long bytes =
        Streams.stream(Files.fileTraverser().breadthFirst(testnet.directory().toFile()))
            .mapToLong(File::length)
            .sum();
    return new Usage(kilobytes >> 10, bytes >> 20);
  }

  private static String statusOf(ProcessHandle process) {
    try {
      return Files.asCharSource(new File("/proc/" + process.pid() + "/status"), ISO_8859_1).read();
    } catch (IOException ended) {
      return "";
    }
  }

  private boolean isPublished(String vat) {
    return node.vats().find(vat).filter(Vat::getPublished).isPresent();
  }

  /** The first of two players to be paused ends their game. */
  private boolean areAllPaused() {
    Set<String> awake = new TreeSet<>(VICES.keySet());
    node.vats().all().stream()
        .filter(vat -> vat.getFunds().getStanding() == VatFunds.Standing.PAUSED)
        .forEach(vat -> awake.remove(vat.getName()));
    return Sets.cartesianProduct(Set.of("ping", "pong"), Set.of("doubler", "redoubler")).stream()
        .anyMatch(survivors -> survivors.containsAll(awake));
  }

  private TxSender sender(String account, TxTerms terms) {
    return new TxSender(node, testnet.key(account), terms);
  }

  private static MsgCall call(TxSender sender, String vat, String method, String args) {
    return MsgCall.newBuilder()
        .setSender(sender.address().toString())
        .setVat(vat)
        .setMethod(method)
        .setArgs(args)
        .build();
  }
}
