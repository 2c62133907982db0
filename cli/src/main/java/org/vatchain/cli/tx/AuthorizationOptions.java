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
import org.vatchain.proto.authz.GenericAuthorization;
import org.vatchain.proto.bank.SendAuthorization;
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
      description = "What may be sent in all, or brought with calls.")
  private @Nullable Coins limit;

  @Option(
      names = "--allow-list",
      paramLabel = "ACCOUNT",
      split = ",",
      description = "For send: the only recipients (default: any).")
  private List<String> recipients = new ArrayList<>();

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
      case GENERIC -> {
        allowOnly(kind, "--msg-type");
        yield GenericAuthorization.newBuilder().setMsg(required("--msg-type", messageType)).build();
      }
    };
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
