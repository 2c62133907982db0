package org.vatchain.testnet;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.model.Ports.Binding;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.testcontainers.containers.ComposeContainer;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.ContainerState;
import org.testcontainers.containers.wait.strategy.Wait;
import org.vatchain.client.grpc.Poll;
import org.vatchain.node.cometbft.CometRpc;

/** Runs docker-compose.yml as it is, with its join profile. It needs Docker: {@code -Pdocker}. */
class ComposeIT {
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final List<String> SERVICES =
      List.of("validator0", "validator1", "validator2", "validator3", "joiner");

  @Test
  void fourValidatorsMakeBlocksAndAFifthNodeJoinsByStateSync() throws Exception {
    try (ComposeContainer compose =
        new ComposeContainer(new File("../docker-compose.yml"))
            .withEnv("COMPOSE_PROFILES", "join")
            .withPull(false)
            .withBuild(!Boolean.getBoolean("docker.prebuilt"))
            .withStartupTimeout(PATIENCE)
            .waitingFor("joiner", Wait.forHealthcheck().withStartupTimeout(PATIENCE))) {
      compose.start();
      CometRpc validator = new CometRpc("http://127.0.0.1:26657");
      CometRpc joiner = new CometRpc("http://127.0.0.1:26697");

      assertThat(validator.get("validators").path("total").asInt()).isEqualTo(4);
      assertThat(joiner.status().earliestHeight()).isGreaterThan(20);
      assertThat(
              run(service(compose, "validator0"), "vatd tx call counter increment 5 --from alice"))
          .contains("5");

      long height = validator.status().height() + 1;
      assertThat(Poll.within(PATIENCE, () -> joiner.status().height() > height)).isTrue();
      assertThat(run(service(compose, "joiner"), "vatd query app-hash --height " + height))
          .contains(joiner.header(height + 1).appHash());
      assertThat(joiner.header(height)).isEqualTo(validator.header(height));

      for (String name : SERVICES) {
        ContainerState node = service(compose, name);
        assertThat(run(node, "id -u")).isEqualTo("10001");
        assertThat(publishedAddresses(node)).hasSize(4).containsOnly("127.0.0.1");
      }
    }
  }

  private static ContainerState service(ComposeContainer compose, String name) {
    return compose.getContainerByServiceName(name).orElseThrow();
  }

  private static String run(ContainerState node, String command)
      throws IOException, InterruptedException {
    ExecResult result = node.execInContainer("sh", "-c", command);
    assertThat(result.getExitCode()).as(result.getStderr()).isZero();
    return result.getStdout().strip();
  }

  private static Stream<String> publishedAddresses(ContainerState node) {
    return node.getContainerInfo().getNetworkSettings().getPorts().getBindings().values().stream()
        .filter(Objects::nonNull)
        .flatMap(Stream::of)
        .map(Binding::getHostIp);
  }
}
