package org.vatchain.cosmos.light;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.vatchain.proto.comet.LightBlock;

/** Forty blocks of a real CometBFT network, made by {@code src/test/go/light/record.sh}. */
final class RecordedChain {
  static final HeaderVerifier VERIFIER =
      new HeaderVerifier(TrustLevel.ONE_THIRD, Duration.ofDays(7), Duration.ofSeconds(10));
  static final ImmutableList<LightBlock> BLOCKS =
      lines("blocks.txt").stream().map(RecordedChain::parse).collect(toImmutableList());
  static final Instant NOW = block(BLOCKS.size()).time().plusSeconds(1);

  private RecordedChain() {}

  static LightBlock at(long height) {
    return BLOCKS.get((int) height - 1);
  }

  static SignedBlock block(long height) {
    return SignedBlock.fromProto(at(height));
  }

  static List<String> lines(String resource) {
    try {
      return Resources.readLines(Resources.getResource(RecordedChain.class, resource), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static LightBlock parse(String line) {
    try {
      return LightBlock.parseFrom(Base64.getDecoder().decode(line));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
