package org.vatchain.cli.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.NodeOption;
import org.vatchain.cli.Session;
import org.vatchain.client.trust.TrustFile;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.light.SignedBlock;
import org.vatchain.node.cometbft.CometKey;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.proto.comet.LightBlock;
import org.vatchain.proto.v1.LightBlockRequest;
import org.vatchain.proto.v1.LightGrpc;
import picocli.CommandLine;

/** What a home believes of a node that serves a real network's recorded blocks, or alters them. */
class TrustOptionsTest {
  private static final Path RECORDING =
      Path.of("../cosmos-base/src/test/resources/org/vatchain/cosmos/light/blocks.txt");

  @TempDir Path home;
  private final List<SignedBlock> blocks = new ArrayList<>();
  private volatile UnaryOperator<LightBlock> lie = block -> block;
  private Server server;
  private Session session;
  private Instant now;

  @BeforeEach
  void start() throws IOException {
    for (String line : Files.readAllLines(RECORDING)) {
      blocks.add(SignedBlock.fromProto(LightBlock.parseFrom(Base64.getDecoder().decode(line))));
    }
    now = block(40).time();
    LightGrpc.LightImplBase node =
        new LightGrpc.LightImplBase() {
          @Override
          public void block(LightBlockRequest request, StreamObserver<LightBlock> reply) {
            reply.onNext(lie.apply(blocks.get((int) request.getHeight() - 1).toProto()));
            reply.onCompleted();
          }
        };
    server =
        NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
            .addService(node)
            .build()
            .start();
    session =
        CommandLine.populateCommand(
                new NodeOption(), "--home=" + home, "--grpc=127.0.0.1:" + server.getPort())
            .open();
  }

  @AfterEach
  void stop() {
    session.close();
    server.shutdownNow();
  }

  @Test
  void aNamedBlockIsNeededOnceAndThenAgainAfterAWeek() {
    assertThatThrownBy(() -> header(10)).hasMessageContaining("no block is trusted yet");
    assertThat(header(10, "--trust-node").verified()).isFalse();
    assertThat(new TrustFile(home).read()).isEmpty();

    assertThat(header(10, trusting(2)).verified()).isTrue();
    assertThat(header(39).header()).isEqualTo(block(39).header());
    assertThat(header(30).header()).isEqualTo(block(30).header());
    assertThat(new TrustFile(home).read().orElseThrow().height()).isEqualTo(39);

    now = now.plus(Duration.ofDays(8));
    assertThatThrownBy(() -> header(40))
        .hasMessageContainingAll("past the trusting period", "trust.json", "--trust-height");
    assertThat(header(40, "--trust-period=216h").verified()).isTrue();
  }

  @Test
  void aGenesisIsTrustedAndHoldsItsHomeToOneChain() {
    writeGenesis("another");
    assertThatThrownBy(() -> header(40)).hasMessageContainingAll("another chain", "genesis.json");
    assertThatThrownBy(() -> header(40, trusting(2))).hasMessageContaining("give another --home");
    writeGenesis(block(1).header().getChainId());
    assertThat(header(40).verified()).isTrue();
  }

  @Test
  void aFalseAppHashIsRefusedWithOrWithoutVotes() {
    new TrustFile(home).write(block(2));
    lie =
        block -> {
          LightBlock.Builder forged = block.toBuilder();
          forged.getSignedHeaderBuilder().getHeaderBuilder().setAppHash(ByteString.fromHex("00"));
          return forged.build();
        };
    assertThatThrownBy(() -> header(4)).hasMessageContaining("votes are for another header");
    lie =
        block ->
            block.toBuilder()
                .setSignedHeader(block.getSignedHeader().toBuilder().clearCommit())
                .build();
    assertThatThrownBy(() -> header(4)).hasMessageContaining("not signed");
  }

  @Test
  void anOldBlockDoesNotPassForTheLatest() {
    TrustOptions.Believed believed = header(40, trusting(39));
    believed.requireRecent(now.plus(Duration.ofMinutes(9)));
    assertThatThrownBy(() -> believed.requireRecent(now.plus(Duration.ofMinutes(11))))
        .hasMessageEndingWith("give --height 39");
  }

  private TrustOptions.Believed header(long height, String... arguments) {
    TrustOptions options = new TrustOptions();
    new CommandLine(options)
        .registerConverter(Hash.class, Text::parseHash)
        .registerConverter(Duration.class, text -> Duration.parse("PT" + text))
        .parseArgs(arguments);
    return options.header(session, height, now);
  }

  private String[] trusting(int height) {
    return new String[] {"--trust-height=" + height, "--trust-hash=" + block(height).hash()};
  }

  private void writeGenesis(String chainId) {
    GenesisDocument genesis = GenesisDocument.create(chainId, Genesis.of(Address.ofModule("test")));
    for (var one : block(1).voters().toProto().getValidatorsList()) {
      CometKey key = new CometKey(Bytes.wrap(one.getPubKey().getEd25519().toByteArray()));
      genesis = genesis.withValidator(new GenesisDocument.Validator(key, one.getVotingPower(), ""));
    }
    Path file = new Home(home).genesisJson();
    genesis.write(file);
    HomeFiles.write(
        file,
        TextFiles.read(file).replaceFirst("[0-9-]{10}T[0-9:]{8}Z", block(1).time().toString()));
  }

  private SignedBlock block(int height) {
    return blocks.get(height - 1);
  }
}
