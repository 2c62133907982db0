package org.vatchain.cli.author;

import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Daemons;
import org.vatchain.cdp.LocalFault;
import org.vatchain.cli.code.VatCode;
import org.vatchain.cli.terminal.Activity;
import org.vatchain.client.grpc.BundleUpload;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.node.dev.DevAccounts;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.QueryConsoleResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.UpgradeStyle;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;
import org.vatchain.xs.bundler.Draft;
import org.vatchain.xs.bundler.SourceFiles;

/**
 * Keeps a vat on the dev chain at the latest version of its files that starts.
 *
 * <p>It compares the files' contents a few times a second. Unlike the system's notifications, that
 * sees a save by rename, a directory that was replaced, and a folder shared with a container.
 */
public final class LiveContract {
  private static final Logger log = LoggerFactory.getLogger(LiveContract.class);
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(200);
  private static final Executor THREAD = task -> Daemons.named("contract").newThread(task).start();

  private final Path file;
  private final String name;
  private final String parametersJson;
  private Draft draft;

  LiveContract(Path file, ContractName name, String parametersJson) {
    this.file = file;
    this.name = name.text();
    this.parametersJson = parametersJson;
    Activity.now("bundling " + file);
    this.draft = draftOf(file);
  }

  public Path file() {
    return file;
  }

  public String name() {
    return name;
  }

  /** Deploys the first draft. If the node fails meanwhile, this throws the cause at once. */
  public void start(NodeClient node, CompletableFuture<Void> nodeStopped) {
    CompletableFuture.anyOf(nodeStopped, CompletableFuture.runAsync(() -> deploy(node), THREAD))
        .join();
  }

  /** Deploys the draft, or upgrades to it. A failure is logged, and changes nothing. */
  private void deploy(NodeClient node) {
    boolean exists = node.vats().find(name).isPresent();
    try {
      Bundle bundle = draft.bundle().get();
      TxSender authority = new TxSender(node, DevAccounts.key("authority"), TxTerms.AUTOMATIC);
      BundleUpload.install(node, authority, bundle);
      Message start = exists ? upgrade(authority, bundle) : deployment(authority, bundle);
      QueryOutcomeResponse outcome = authority.outcomeOf(authority.commit(start));
      if (outcome.getState() != QueryOutcomeResponse.State.FULFILLED) {
        throw new BadInput(placeInConsole(node, outcome).orElse(outcome.getResult()));
      }
      log.info("{} {}", exists ? "upgraded" : "deployed", name);
    } catch (BadInput mistake) {
      log.error(
          "{}\n{} {}",
          mistake.getMessage(),
          name,
          exists ? "carries on with its old code" : "will be deployed once that is fixed");
    }
  }

  /** Deploys every save until the node stops. The result fails if this does first. */
  public CompletableFuture<Void> follow(NodeClient node, CompletableFuture<Void> nodeStopped) {
    return CompletableFuture.runAsync(
        () -> {
          while (!nodeStopped.isDone()) {
            if (draft.inputs().haveChanged()) {
              redeploy(node, nodeStopped);
            }
            Uninterruptibles.sleepUninterruptibly(LOOK_INTERVAL);
          }
        },
        THREAD);
  }

  /** The console says where an error was thrown, which the outcome does not. */
  private Optional<String> placeInConsole(NodeClient node, QueryOutcomeResponse outcome) {
    return Streams.findLast(
        node.vats().errors(name, 0).stream()
            .filter(line -> line.getHeight() >= outcome.getQueuedHeight())
            .map(QueryConsoleResponse.Line::getText)
            .filter(text -> text.contains(outcome.getResult())));
  }

  /** The chain's state may be all that the author has, so a bundler that fails does not end it. */
  private void redeploy(NodeClient node, CompletableFuture<Void> nodeStopped) {
    log.info("bundling {}", file);
    draft = new Draft(draft.inputs().asTheyAreNow(), draft.bundle());
    try {
      draft = draftOf(file);
      deploy(node);
    } catch (LocalFault fault) {
      if (!nodeStopped.isDone()) {
        log.error("{}\nsave again to retry", fault.getMessage());
      }
    }
  }

  private static Draft draftOf(Path file) {
    return VatCode.isBundle(file)
        ? new Draft(SourceFiles.of(file), () -> VatCode.bundleOf(file))
        : Bundler.draft(file);
  }

  private Message deployment(TxSender authority, Bundle bundle) {
    return MsgDeploy.newBuilder()
        .setSender(authority.address().toString())
        .setName(name)
        .setBundleId(bundle.id())
        .setParameters(parametersJson)
        .build();
  }

  private Message upgrade(TxSender authority, Bundle bundle) {
    return MsgUpgrade.newBuilder()
        .setSender(authority.address().toString())
        .setVat(name)
        .setBundleId(bundle.id())
        .setParameters(parametersJson)
        .setStyle(UpgradeStyle.UPGRADE_STYLE_DURABLE)
        .build();
  }
}
