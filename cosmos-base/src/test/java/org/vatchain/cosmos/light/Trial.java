package org.vatchain.cosmos.light;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.proto.comet.LightBlock;

/** A block that is offered to a verifier which trusts another. */
record Trial(
    String name, HeaderVerifier verifier, LightBlock trusted, LightBlock offered, Instant now) {
  String verdict() {
    try {
      Trusted start = Trusted.block(SignedBlock.fromProto(trusted));
      return verifier.verify(start, SignedBlock.fromProto(offered), now).name();
    } catch (BadInput e) {
      return "INVALID";
    }
  }

  /** As the Go program reads it. */
  String toJson() {
    ObjectNode json =
        Json.object()
            .put("Trusted", trusted.toByteArray())
            .put("Offered", offered.toByteArray())
            .put("Now", now.toString())
            .put("Period", verifier.trustingPeriod().toNanos())
            .put("Drift", verifier.clockDriftMax().toNanos());
    json.putObject("Level")
        .put("numerator", verifier.level().numerator())
        .put("denominator", verifier.level().denominator());
    return json.toString();
  }
}
