package org.vatchain.cosmos.module;

import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.sdk.SdkError;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.proto.abci.ValidatorUpdate;

/**
 * What a chain starts from.
 *
 * @param validators those of CometBFT's part of the genesis, which it has checked
 */
public record GenesisInput(Fields appState, List<ValidatorUpdate> validators) {
  /** Gives a key's value, in the SDK's JSON, to {@code loader} if it is there. Errors name it. */
  public <M extends Message> void load(
      Context context, String key, M prototype, Consumer<M> loader) {
    Optional<M> unused =
        appState.optional(
            key,
            json -> {
              M given = context.json().read(json, prototype);
              try {
                loader.accept(given);
              } catch (SdkError refusal) {
                throw new BadInput(refusal.log(), refusal);
              }
              return given;
            });
  }
}
