package org.vatchain.node.cometbft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import java.io.IOException;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.vatchain.cdp.text.Json;
import org.vatchain.proto.comet.Block;

class CometJsonTest {
  /** CometBFT 0.38.27 wrote one block in both forms: as its RPC does, and as protobuf. */
  @Test
  void aBlockWithBothKindsOfEvidenceIsReadWhole() throws IOException {
    JsonNode forms =
        Json.parse(
            "the block",
            Resources.toString(Resources.getResource(getClass(), "block.json"), UTF_8));
    Block expected = Block.parseFrom(Base64.getDecoder().decode(forms.path("protobuf").asText()));
    assertThat(expected.getEvidence().getEvidenceCount()).isEqualTo(2);
    assertThat(CometJson.block(forms).getBlock()).isEqualTo(expected);
  }
}
