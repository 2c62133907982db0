package org.vatchain.cli.tx;

import com.google.protobuf.Any;
import java.nio.file.Path;
import org.vatchain.cli.HomeOption;
import org.vatchain.proto.authz.Grant;
import org.vatchain.proto.authz.MsgExec;
import org.vatchain.proto.authz.MsgGrant;
import org.vatchain.proto.authz.MsgRevoke;
import org.vatchain.proto.tx.Tx;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd tx authz}. */
@Command(
    name = "authz",
    description = "Let another account act in your name, and act in another's.",
    footer = {
      "  vatd tx authz grant bob call --vat counter --methods increment --from alice",
      "  vatd tx authz grant bob send --spend-limit 500ubld --from alice",
      "  vatd tx authz grant bob generic --msg-type /cosmos.gov.v1.MsgVote --from alice",
      "  vatd tx authz exec tx.json --from bob",
      "  vatd tx authz revoke bob /vatchain.v1.MsgCall --from alice"
    })
final class AuthzTxCommand {

  @Command(description = "Grant one type of message. It replaces any grant of that type.")
  void grant(
      @Parameters(paramLabel = "GRANTEE", description = HomeOption.AN_ADDRESS) String grantee,
      @Parameters(
              paramLabel = "KIND",
              description = "call, send, delegate, unbond, redelegate or generic.")
          AuthorizationOptions.Kind kind,
      @Mixin AuthorizationOptions allowed,
      @Mixin ExpirationOption expiration,
      @Mixin TxOptions options) {
    Grant.Builder grant = Grant.newBuilder();
    expiration.time().ifPresent(grant::setExpiration);
    options.transact(
        tx ->
            tx.send(
                MsgGrant.newBuilder()
                    .setGranter(tx.signer())
                    .setGrantee(tx.session().recipient(grantee).toString())
                    .setGrant(
                        grant.setAuthorization(
                            Any.pack(allowed.authorization(kind, tx.session()), "/")))
                    .build()));
  }

  @Command(description = "Send a file's messages under grants. Any command's --granter does too.")
  void exec(
      @Parameters(paramLabel = "FILE", description = "What --generate-only printed.") Path file,
      @Mixin TxOptions options) {
    options.transact(
        tx ->
            tx.send(
                MsgExec.newBuilder()
                    .setGrantee(tx.signer())
                    .addAllMsgs(
                        new TxFiles()
                            .read(file, Tx.getDefaultInstance())
                            .getBody()
                            .getMessagesList())
                    .build()));
  }

  @Command(description = "End a grant.")
  void revoke(
      @Parameters(paramLabel = "GRANTEE", description = HomeOption.AN_ADDRESS) String grantee,
      @Parameters(paramLabel = "URL", description = "The type of its messages.") String url,
      @Mixin TxOptions options) {
    options.transact(
        tx ->
            tx.send(
                MsgRevoke.newBuilder()
                    .setGranter(tx.signer())
                    .setGrantee(tx.session().address(grantee).toString())
                    .setMsgTypeUrl(url)
                    .build()));
  }
}
