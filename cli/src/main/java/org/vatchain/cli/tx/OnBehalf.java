package org.vatchain.cli.tx;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cli.Session;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.modules.gov.GovModule;
import org.vatchain.proto.authz.MsgExec;
import org.vatchain.proto.gov.MsgSubmitProposal;
import picocli.CommandLine.Option;

/** The options that send a command's messages in another's name: a granter's, or gov's. */
final class OnBehalf {
  @Option(
      names = "--granter",
      paramLabel = "ACCOUNT",
      description = "Act in this account's name, under its authz grant.")
  private @Nullable String granter;

  @Option(
      names = "--propose",
      paramLabel = "TITLE",
      description = "Propose that gov does it, in its own name.")
  private @Nullable String title;

  @Option(
      names = "--summary",
      paramLabel = "TEXT",
      description = "With --propose: the reasons (default: the title).")
  private @Nullable String summary;

  @Option(names = "--deposit", paramLabel = "COINS", description = "With --propose: its deposit.")
  private @Nullable Coins deposit;

  @Option(names = "--expedited", description = "With --propose: a shorter vote, with higher bars.")
  private boolean expedited;

  void check() {
    if (title != null && granter != null) {
      throw new BadInput("give --propose or --granter, not both");
    } else if (title == null && (summary != null || deposit != null || expedited)) {
      throw new BadInput("--summary, --deposit and --expedited go with --propose");
    }
  }

  boolean proposes() {
    return title != null;
  }

  boolean usesGrant() {
    return granter != null;
  }

  /** In whose name the messages are, if not the signer's. */
  Optional<Address> principal(Session session) {
    return proposes()
        ? Optional.of(GovModule.ACCOUNT)
        : Optional.ofNullable(granter).map(session::address);
  }

  /** What the signer sends for them. */
  List<Message> wrap(List<Message> messages, Address signer) {
    List<Any> packed = TxSigner.body(messages, "").getMessagesList();
    if (title != null) {
      return List.of(
          MsgSubmitProposal.newBuilder()
              .setProposer(signer.toString())
              .addAllMessages(packed)
              .setTitle(title)
              .setSummary(requireNonNullElse(summary, title))
              .addAllInitialDeposit(requireNonNullElse(deposit, Coins.NONE).toProto())
              .setExpedited(expedited)
              .build());
    }
    return usesGrant()
        ? List.of(MsgExec.newBuilder().setGrantee(signer.toString()).addAllMsgs(packed).build())
        : messages;
  }
}
