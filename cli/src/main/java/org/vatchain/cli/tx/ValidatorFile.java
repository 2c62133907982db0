package org.vatchain.cli.tx;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.CandidateOptions;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.node.cometbft.CometKey;
import picocli.CommandLine;

/** The SDK's {@code validator.json}. Its fields are the options of {@code vatd genesis gentx}. */
final class ValidatorFile {
  private static final ImmutableList<String> OPTIONS =
      ImmutableList.of(
          "moniker",
          "identity",
          "website",
          "security",
          "details",
          "commission-rate",
          "commission-max-rate",
          "commission-max-change-rate",
          "min-self-delegation");

  private final CandidateOptions options = new CandidateOptions();
  private final CometKey key;
  private final Coins stake;

  private ValidatorFile(JsonNode json) {
    Fields fields =
        new Fields(json, Stream.concat(Stream.of("pubkey", "amount"), OPTIONS.stream()).toList());
    key =
        fields.required(
            "pubkey",
            given -> CometKey.fromBase64(Fields.text(given.has("key") ? given.get("key") : given)));
    stake = fields.required("amount", given -> Coins.parse(Fields.text(given)));
    CommandLine parser = new CommandLine(options).registerConverter(Dec.class, Dec::parse);
    List<String> words = new ArrayList<>();
    for (String name : OPTIONS) {
      String option = name.equals("security") ? "--security-contact" : "--" + name;
      fields.optional(name, Fields::text).ifPresent(value -> words.add(option + "=" + value));
    }
    try {
      parser.parseArgs(words.toArray(String[]::new));
    } catch (CommandLine.ParameterException e) {
      throw new BadInput(e.getValue() + " is not a rate, such as \"0.05\"", e);
    }
  }

  static ValidatorFile read(Path file) {
    JsonNode json = TextFiles.readJson(file);
    return Fields.within(file.toString(), () -> new ValidatorFile(json));
  }

  org.vatchain.proto.staking.MsgCreateValidator message(Address operator) {
    return options.message(operator, operator.toString(), key, stake);
  }
}
