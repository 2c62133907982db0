package org.vatchain.cli.query;

import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.terminal.Printed;
import org.vatchain.client.grpc.UpgradeClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd query upgrade}. */
@Command(name = "upgrade", description = "The chain's changes of release.")
final class UpgradeCommands {
  @Command(description = "The plan that is to come.")
  void plan(@Mixin QueryOptions options) {
    options.ask(
        it ->
            new UpgradeClient(it.node())
                .plan()
                .ifPresentOrElse(
                    plan ->
                        it.output()
                            .print(
                                Json.object()
                                    .set("plan", Printed.of(plan.toBuilder().clearTime().build()))),
                    () ->
                        it.output()
                            .print(Json.object().putNull("plan"), "No upgrade is planned.")));
  }

  @Command(description = "The height at which a plan was applied.")
  void applied(
      @Parameters(paramLabel = "NAME", description = "Such as v0.2.0.") String name,
      @Mixin QueryOptions options) {
    options.ask(
        it -> {
          long height = new UpgradeClient(it.node()).appliedHeight(name);
          if (height == 0) {
            throw new BadInput("no plan named " + Text.quote(name) + " has been applied");
          }
          it.output().print(Json.object().put("height", height));
        });
  }

  @Command(name = "module-versions", description = "The modules, and the version of their state.")
  void moduleVersions(@Mixin QueryOptions options) {
    options.ask(it -> it.output().print(Printed.of(new UpgradeClient(it.node()).moduleVersions())));
  }
}
