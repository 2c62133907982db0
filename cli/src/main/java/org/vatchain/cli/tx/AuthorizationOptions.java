package org.vatchain.cli.tx;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.Session;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.proto.authz.GenericAuthorization;
import org.vatchain.proto.bank.SendAuthorization;
import org.vatchain.proto.staking.AuthorizationType;
import org.vatchain.proto.staking.StakeAuthorization;
import org.vatchain.proto.v1.CallAuthorization;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What a grant of authz allows. */
final class AuthorizationOptions {
  enum Kind {
    CALL,
    SEND,
    DELEGATE,
    UNBOND,
    REDELEGATE,
    GENERIC
  }

  @Option(names = "--vat", paramLabel = "VAT", description = "For call: the one vat.")
  private @Nullable String vat;

  @Option(
      names = "--methods",
      paramLabel = "METHOD",
      split = ",",
      description = "For call: the only methods (default: any).")
  private List<String> methods = new ArrayList<>();

  @Option(
      names = "--spend-limit",
      paramLabel = "COINS",
      description = "What may be sent, staked or brought with calls, in all.")
  private @Nullable Coins limit;

  @Option(
      names = "--allow-list",
      paramLabel = "ACCOUNT",
      split = ",",
      description = "For send: the only recipients (default: any).")
  private List<String> recipients = new ArrayList<>();

  @Option(
      names = "--allowed-validators",
      paramLabel = "OPERATOR",
      split = ",",
      description = "For stake: the only validators (default: any).")
  private List<String> allowedValidators = new ArrayList<>();

  @Option(
      names = "--deny-validators",
      paramLabel = "OPERATOR",
      split = ",",
      description = "For stake: any validators but these.")
  private List<String> deniedValidators = new ArrayList<>();

  @Option(names = "--msg-type", paramLabel = "URL", description = "For generic: the type URL.")
  private @Nullable String messageType;

  @Spec(Spec.Target.SELF)
  private CommandSpec own;

  Message authorization(Kind kind, Session session) {
    return switch (kind) {
      case CALL -> {
        allowOnly(kind, "--vat", "--methods", "--spend-limit");
        yield CallAuthorization.newBuilder()
            .setVat(required("--vat", vat))
            .addAllMethods(methods)
            .addAllSpendLimit(requireNonNullElse(limit, Coins.NONE).toProto())
            .build();
      }
      case SEND -> {
        allowOnly(kind, "--spend-limit", "--allow-list");
        yield SendAuthorization.newBuilder()
            .addAllSpendLimit(required("--spend-limit", limit).toProto())
            .addAllAllowList(Lists.transform(recipients, to -> session.recipient(to).toString()))
            .build();
      }
      case DELEGATE -> stake(kind, AuthorizationType.AUTHORIZATION_TYPE_DELEGATE);
      case UNBOND -> stake(kind, AuthorizationType.AUTHORIZATION_TYPE_UNDELEGATE);
      case REDELEGATE -> stake(kind, AuthorizationType.AUTHORIZATION_TYPE_REDELEGATE);
      case GENERIC -> {
        allowOnly(kind, "--msg-type");
        yield GenericAuthorization.newBuilder().setMsg(required("--msg-type", messageType)).build();
      }
    };
  }

  private StakeAuthorization stake(Kind kind, AuthorizationType type) {
    boolean denies = !deniedValidators.isEmpty();
    allowOnly(kind, "--spend-limit", denies ? "--deny-validators" : "--allowed-validators");
    StakeAuthorization.Builder stake = StakeAuthorization.newBuilder().setAuthorizationType(type);
    if (limit != null && limit.amounts().size() != 1) {
      throw new BadInput("--spend-limit is an amount of the one coin that is staked");
    } else if (limit != null) {
      stake.setMaxTokens(limit.toProto().get(0));
    }
    for (String operator : denies ? deniedValidators : allowedValidators) {
      (denies ? stake.getDenyListBuilder() : stake.getAllowListBuilder())
          .addAddress(Address.parse(operator, Candidate.KIND).toString(Candidate.KIND));
    }
    return stake.build();
  }

  /** A limit that was passed over would grant more than was meant. */
  private void allowOnly(Kind kind, String... names) {
    for (CommandLine.Model.OptionSpec option : own.options()) {
      if (!option.originalStringValues().isEmpty()
          && !List.of(names).contains(option.longestName())) {
        throw new BadInput(
            option.longestName()
                + " is not for a grant of the kind "
                + Ascii.toLowerCase(kind.name()));
      }
    }
  }

  private static <T> T required(String name, @Nullable T value) {
    if (value == null) {
      throw new BadInput("this kind of grant needs " + name);
    }
    return value;
  }
}
