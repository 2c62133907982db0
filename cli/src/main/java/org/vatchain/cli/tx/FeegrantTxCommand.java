package org.vatchain.cli.tx;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Any;
import com.google.protobuf.util.Durations;
import com.google.protobuf.util.Timestamps;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.HomeOption;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.proto.feegrant.AllowedMsgAllowance;
import org.vatchain.proto.feegrant.BasicAllowance;
import org.vatchain.proto.feegrant.MsgGrantAllowance;
import org.vatchain.proto.feegrant.MsgPruneAllowances;
import org.vatchain.proto.feegrant.MsgRevokeAllowance;
import org.vatchain.proto.feegrant.PeriodicAllowance;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd tx feegrant}. */
@Command(
    name = "feegrant",
    description = "Pay the fees of another account, which gives --fee-granter.",
    footer = {
      "  vatd tx feegrant grant alice bob --spend-limit 1000000ubld",
      "  vatd tx feegrant grant alice bob --period 1d --period-limit 50000ubld",
      "  vatd tx feegrant revoke alice bob",
      "  vatd tx feegrant prune --from alice"
    })
final class FeegrantTxCommand {
  private static final String GRANTER = "The key that signs, and pays.";

  @Command(description = "Grant an allowance.")
  void grant(
      @Parameters(paramLabel = "GRANTER", description = GRANTER) String granter,
      @Parameters(paramLabel = "GRANTEE", description = HomeOption.AN_ADDRESS) String grantee,
      @Option(names = "--spend-limit", paramLabel = "COINS", description = "In all (default: any).")
          @Nullable Coins limit,
      @Option(
              names = "--period",
              paramLabel = "TIME",
              description = "How often --period-limit renews.")
          @Nullable Duration period,
      @Option(names = "--period-limit", paramLabel = "COINS", description = "In each period.")
          @Nullable Coins periodLimit,
      @Option(
              names = "--allowed-messages",
              paramLabel = "URL",
              split = ",",
              description = "The only types of message (default: any).")
          @Nullable List<String> urls,
      @Mixin ExpirationOption expiration,
      @Mixin TxOptions options) {
    if (limit != null && limit.isEmpty()) {
      throw new BadInput("--spend-limit must be positive; an allowance without one has no limit");
    }
    BasicAllowance.Builder basic =
        BasicAllowance.newBuilder()
            .addAllSpendLimit(requireNonNullElse(limit, Coins.NONE).toProto());
    expiration.time().ifPresent(basic::setExpiration);
    Any allowance = restricted(periodic(basic.build(), period, periodLimit), urls);
    options.transactAs(
        granter,
        tx ->
            tx.send(
                MsgGrantAllowance.newBuilder()
                    .setGranter(tx.signer())
                    .setGrantee(tx.session().recipient(grantee).toString())
                    .setAllowance(allowance)
                    .build()));
  }

  @Command(description = "End an allowance.")
  void revoke(
      @Parameters(paramLabel = "GRANTER", description = GRANTER) String granter,
      @Parameters(paramLabel = "GRANTEE", description = HomeOption.AN_ADDRESS) String grantee,
      @Mixin TxOptions options) {
    options.transactAs(
        granter,
        tx ->
            tx.send(
                MsgRevokeAllowance.newBuilder()
                    .setGranter(tx.signer())
                    .setGrantee(tx.session().address(grantee).toString())
                    .build()));
  }

  @Command(description = "Remove allowances that have expired, sooner than blocks do.")
  void prune(@Mixin TxOptions options) {
    options.transact(tx -> tx.send(MsgPruneAllowances.newBuilder().setPruner(tx.signer()).build()));
  }

  /** Its first period begins with its first use. */
  private static Any periodic(
      BasicAllowance basic, @Nullable Duration period, @Nullable Coins each) {
    if (period == null && each == null) {
      return Any.pack(basic, "/");
    } else if (period == null || each == null) {
      throw new BadInput("give both --period and --period-limit, or neither");
    }
    return Any.pack(
        PeriodicAllowance.newBuilder()
            .setBasic(basic)
            .setPeriod(Durations.fromMillis(period.toMillis()))
            .addAllPeriodSpendLimit(each.toProto())
            .setPeriodReset(Timestamps.EPOCH)
            .build(),
        "/");
  }

  private static Any restricted(Any allowance, @Nullable List<String> urls) {
    return urls == null
        ? allowance
        : Any.pack(
            AllowedMsgAllowance.newBuilder()
                .setAllowance(allowance)
                .addAllAllowedMessages(urls)
                .build(),
            "/");
  }
}
