package org.vatchain.cli.author;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.code.VatCode;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.node.dev.DevAccounts;
import org.vatchain.proto.v1.QueryConsoleResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.UpgradeStyle;
import org.vatchain.proto.v1.Vat;
import org.vatchain.xs.bundler.Bundler;
import org.vatchain.xs.bundler.Draft;
import org.vatchain.xs.bundler.SourceFiles;

/** Keeps a vat on the dev chain at the latest version of its files that starts. */
final class LiveContract {
  private static final Logger log = LoggerFactory.getLogger(LiveContract.class);

  private final Contract contract;

  /** Hears of those mistakes that the chain never does. */
  private final BiConsumer<String, BadInput> onMistake;

  private SourceFiles inputs = new SourceFiles(ImmutableMap.of());

  /** Throws the mistake in the files, if they have one. */
  private Supplier<VatCode> code;

  /** Reads and bundles its files. */
  LiveContract(Contract contract, BiConsumer<String, BadInput> onMistake) {
    this.onMistake = onMistake;
    this.contract = contract;
    this.code = read();
  }

  Contract contract() {
    return contract;
  }

  /** Deploys a new version, if there is one. */
  void followSave(NodeClient node) {
    if (inputs.haveChanged()) {
      log.info("bundling {}", contract.code());
      // If the bundler fails, it is tried again at the next save, and not before.
      inputs = inputs.asTheyAreNow();
      code = read();
      deploy(node);
    }
  }

  /** Deploys it unless the chain runs this very code. */
  void catchUp(NodeClient node) {
    deploy(node, (vat, built) -> vat.getBundleId().equals(built.bundleId()));
  }

  void deploy(NodeClient node) {
    deploy(node, (vat, built) -> false);
  }

  /** Deploys the vat, or upgrades it. A mistake is logged, and changes nothing. */
  private void deploy(NodeClient node, BiPredicate<Vat, VatCode> isCurrent) {
    String name = contract.name();
    Optional<Vat> running = node.vats().find(name);
    try {
      VatCode built = code.get();
      if (running.isPresent() && isCurrent.test(running.get(), built)) {
        return;
      }
      TxSender authority = new TxSender(node, DevAccounts.key("authority"), TxTerms.AUTOMATIC);
      QueryOutcomeResponse outcome =
          running.isPresent()
              ? contract.upgrade(node, authority, built, UpgradeStyle.UPGRADE_STYLE_DURABLE)
              : contract.deploy(node, authority, built);
      if (outcome.getState() == QueryOutcomeResponse.State.FULFILLED) {
        log.info("{} {}", running.isPresent() ? "upgraded" : "deployed", name);
      } else {
        logFailure(placeInConsole(node, outcome).orElse(outcome.getResult()), running.isPresent());
      }
    } catch (BadInput mistake) {
      logFailure(requireNonNull(mistake.getMessage()), running.isPresent());
      onMistake.accept(name, mistake);
    }
  }

  private void logFailure(String cause, boolean isRunning) {
    String sequel =
        isRunning ? "carries on with its old code" : "will be deployed once that is fixed";
    log.error("{}\n{} {}", cause, contract.name(), sequel);
  }

  /** The console says where an error was thrown, which the outcome does not. */
  private Optional<String> placeInConsole(NodeClient node, QueryOutcomeResponse outcome) {
    return Streams.findLast(
        node.vats().errors(contract.name(), 0).stream()
            .filter(line -> line.getHeight() >= outcome.getQueuedHeight())
            .map(QueryConsoleResponse.Line::getText)
            .filter(text -> text.contains(outcome.getResult())));
  }

  private Supplier<VatCode> read() {
    Path file = Path.of(contract.code());
    if (VatCode.isJava(contract.code()) || VatCode.isBundle(file)) {
      inputs = SourceFiles.of(file);
      return () -> VatCode.parse(contract.code());
    }
    Draft draft = Bundler.draft(file);
    inputs = draft.inputs();
    return Suppliers.memoize(() -> VatCode.of(draft.bundle().get()));
  }
}
