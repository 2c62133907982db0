package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.net.HostAndPort;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.config.Transport;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.Poll;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.node.cometbft.CometBinary;
import org.vatchain.node.cometbft.CometRpc;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.node.forensics.Verifier;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.testnet.Testnet;
import org.vatchain.testnet.TestnetNode;
import org.vatchain.testnet.TestnetPlan;

/**
 * Four validators on real CometBFT, under load, SIGKILLs and partitions. The seed fixes what is
 * done to them, though not where in their work it lands. A failure leaves their homes and logs.
 */
class ChaosSoak {
  private static final int KILLS = Integer.getInteger("vatchain.kills", 200);
  private static final long SEED = Long.getLong("vatchain.seed", new Random().nextInt(1_000_000));
  private static final int VALIDATORS = 4;
  private static final int KILLS_PER_ROUND = 5;
  private static final int GAP_MILLIS_MAX = 2500;
  private static final Duration VICTIM_PATIENCE = Duration.ofSeconds(10);
  private static final Duration PARTITION_TIME = Duration.ofSeconds(4);
  private static final List<Service.Victim> VICTIMS = List.of(Service.Victim.values());
  private static final List<String> COUNTERS = List.of("counter", "java-counter");

  private record Link(int from, int to, Cable cable) {}

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  private final Random random = new Random(SEED);
  private final List<Link> links = new ArrayList<>();
  private final List<Service> services = new ArrayList<>();
  private final List<NodeClient> clients = new ArrayList<>();
  private final Map<Customer, Future<List<Long>>> customers = new LinkedHashMap<>();
  private final Multiset<Service.Victim> kills = EnumMultiset.create(Service.Victim.class);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private Shell shell;
  private Testnet testnet;
  private int partitions;

  @BeforeEach
  void start() throws IOException {
    System.out.printf("seed %s, in %s%n", SEED, directory);
    shell = new Shell(directory);
    AppConfig socket = AppConfig.DEFAULT.with(AppConfig.KEEP_HEIGHTS, 0L);
    AppConfig grpc = socket.with(AppConfig.ABCI_TRANSPORT, Transport.GRPC);
    List<AppConfig> configs = List.of(socket, grpc, socket.with(AppConfig.SERIAL, true), grpc);
    testnet =
        Testnet.create(
            directory.resolve("net"),
            new TestnetPlan(
                "chaos",
                configs,
                UnaryOperator.identity(),
                false,
                Shell.freePorts(),
                Duration.ofMillis(300),
                null));
    // Installed once, and not by four nodes at a time.
    CometBinary.pinned();
    for (int from = 0; from < VALIDATORS; from++) {
      dialThroughCables(from);
    }
    for (TestnetNode node : testnet.nodes()) {
      services.add(new Service(shell, node));
      clients.add(node.connect());
    }
  }

  @AfterEach
  void stop() throws IOException {
    threads.shutdownNow();
    clients.forEach(NodeClient::close);
    shell.close();
    for (Link link : links) {
      link.cable.close();
    }
  }

  @Test
  void noHashDiffersAndEveryCallRunsOnce() throws Exception {
    awaitNewBlockEverywhere();
    startCustomers();
    for (int round = 0; kills.size() < KILLS; round++) {
      if (round % 2 == 1) {
        partition();
      }
      for (int i = 0; i < KILLS_PER_ROUND && kills.size() < KILLS; i++) {
        Thread.sleep(random.nextInt(GAP_MILLIS_MAX));
        killOne();
      }
      links.forEach(link -> link.cable.set(Cable.State.WHOLE));
      System.out.printf("%s kills, height %s%n", kills.size(), awaitNewBlockEverywhere());
    }

    int calls = assertEachCallRanOnce();
    long height = awaitNewBlockEverywhere() - 1;
    assertAgreementUpTo(height);
    services.forEach(Service::stop);
    for (TestnetNode node : testnet.nodes()) {
      assertThat(Verifier.verify(node.home()).faults()).isEmpty();
    }
    System.out.printf(
        "seed %s: %s kills %s, %s partitions, %s blocks, %s calls%n",
        SEED, kills.size(), kills, partitions, height, calls);
  }

  /** A testnet's nodes exchange no addresses, so these are their only ways to each other. */
  private void dialThroughCables(int from) throws IOException {
    Path file = testnet.nodes().get(from).home().configToml();
    String config = TextFiles.read(file);
    for (int to = 0; to < VALIDATORS; to++) {
      if (to != from) {
        List<String> peer = Splitter.on('@').splitToList(testnet.nodes().get(to).listing().peer());
        Cable cable = new Cable(HostAndPort.fromString(peer.get(1)));
        links.add(new Link(from, to, cable));
        config = config.replace("@" + peer.get(1), "@127.0.0.1:" + cable.port());
      }
    }
    HomeFiles.write(file, config);
  }

  private void startCustomers() {
    for (String account : DemoChain.ACCOUNTS) {
      PrivateKey key = testnet.key(account);
      long number = clients.get(0).cosmos().account(key.address()).getAccountNumber();
      Customer customer =
          new Customer(
              testnet.nodes(),
              clients,
              new TxSigner(key, testnet.manifest().chainId(), number),
              COUNTERS.get(customers.size() % COUNTERS.size()),
              random.nextLong());
      customers.put(customer, threads.submit(customer));
    }
  }

  /** It may hit a node that is still recovering, and while others are down. */
  private void killOne() {
    Service.Victim victim = VICTIMS.get(random.nextInt(VICTIMS.size()));
    List<Service> order = new ArrayList<>(services);
    Collections.shuffle(order, random);
    if (Poll.within(VICTIM_PATIENCE, () -> order.stream().anyMatch(one -> one.kill(victim)))) {
      kills.add(victim);
    } else if (order.get(0).kill(Service.Victim.APP)) {
      // Nodes that restart with no quorum may have no reason to load an engine.
      kills.add(Service.Victim.APP);
    }
  }

  /** Cuts off one node, or two, which leaves no quorum. The cut lasts through the round's kills. */
  private void partition() throws InterruptedException {
    List<Integer> order = new ArrayList<>(IntStream.range(0, VALIDATORS).boxed().toList());
    Collections.shuffle(order, random);
    List<Integer> cutOff = order.subList(0, 1 + random.nextInt(2));
    Cable.State cut = random.nextBoolean() ? Cable.State.STALLED : Cable.State.SEVERED;
    links.stream()
        .filter(link -> cutOff.contains(link.from) != cutOff.contains(link.to))
        .forEach(link -> link.cable.set(cut));
    partitions++;
    long before = greatestHeight();
    Thread.sleep(PARTITION_TIME.toMillis());
    // The votes for the next block may have got through already.
    assertThat(services.get(cutOff.get(0)).height())
        .as("the height of a node that is cut off")
        .isLessThanOrEqualTo(before + 1);
  }

  @CanIgnoreReturnValue
  private long awaitNewBlockEverywhere() {
    assertThat(
            Poll.within(Shell.PATIENCE, () -> services.stream().allMatch(one -> one.height() > 0)))
        .as(this::logs)
        .isTrue();
    long target = greatestHeight() + 2;
    assertThat(
            Poll.within(
                Shell.PATIENCE, () -> services.stream().allMatch(one -> one.height() >= target)))
        .as(this::logs)
        .isTrue();
    return target;
  }

  /** A call that was lost, or undone, or run twice, would leave a count twice or not at all. */
  private int assertEachCallRanOnce() throws Exception {
    customers.keySet().forEach(Customer::stop);
    ListMultimap<String, Long> counts = ArrayListMultimap.create();
    for (Map.Entry<Customer, Future<List<Long>>> customer : customers.entrySet()) {
      counts.putAll(
          customer.getKey().vat(),
          customer.getValue().get(Shell.PATIENCE.toSeconds(), TimeUnit.SECONDS));
    }
    awaitNewBlockEverywhere();
    TxSender reader = new TxSender(clients.get(0), testnet.key("alice"), TxTerms.AUTOMATIC);
    for (String vat : COUNTERS) {
      List<Long> answers = counts.get(vat).stream().sorted().toList();
      assertThat(answers)
          .isNotEmpty()
          .isEqualTo(LongStream.rangeClosed(1, answers.size()).boxed().toList());
      MsgCall.Builder read = MsgCall.newBuilder().setSender(reader.address().toString());
      assertThat(
              reader
                  .outcomeOf(reader.commit(read.setVat(vat).setMethod("read").build()))
                  .getResult())
          .isEqualTo(Integer.toString(answers.size()));
    }
    return counts.size();
  }

  private void assertAgreementUpTo(long last) {
    CometRpc witness = testnet.nodes().get(0).rpc();
    for (long height = 1; height <= last; height++) {
      JsonNode next = witness.get("block?height=" + (height + 1)).path("block");
      assertThat(next.at("/evidence/evidence")).as("evidence of double signing").isEmpty();
      for (NodeClient client : clients) {
        assertThat(client.at(height).vats().status().getAppHash())
            .as("node%s at height %s", clients.indexOf(client), height)
            .isEqualTo(next.at("/header/app_hash").asText());
      }
    }
  }

  private long greatestHeight() {
    return services.stream().mapToLong(Service::height).max().orElseThrow();
  }

  private String logs() {
    return String.join("\n", Lists.transform(services, Service::log));
  }
}
