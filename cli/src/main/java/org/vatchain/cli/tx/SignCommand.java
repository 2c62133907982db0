package org.vatchain.cli.tx;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.SignatureDescriptors;
import org.vatchain.proto.tx.Tx;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd tx sign}. */
@Command(
    name = "sign",
    description = "Sign the transaction in a file, and print it.",
    footer = {
      "  vatd tx sign tx.json --from alice > signed.json",
      "  vatd tx sign tx.json --multisig board --from alice > alice.json",
      "  vatd tx sign tx.json --from alice --offline --chain-id demo -a 3 -s 0"
    })
final class SignCommand implements Runnable {
  @Parameters(paramLabel = "FILE", description = "What --generate-only printed.")
  private Path file;

  @Option(names = "--from", paramLabel = "KEY", required = true, description = "Who signs.")
  private String from;

  @Option(
      names = "--multisig",
      paramLabel = "ACCOUNT",
      description = "Sign as one of its members, and print the signature alone.")
  private @Nullable String multisig;

  @Mixin private SigningOptions options;

  /** Refuses any account but the one whose signature comes next. */
  static void requireNext(TxDraft draft, Address account) {
    List<Address> signers = draft.decoded().signers();
    int signed = draft.tx().getSignaturesCount();
    if (signed >= signers.size()) {
      throw new BadInput("the transaction is signed already");
    } else if (!signers.get(signed).equals(account)) {
      throw new BadInput(
          "the transaction needs the signature of %s next, and not of %s"
              .formatted(signers.get(signed), account));
    }
  }

  @Override
  public void run() {
    options.with(
        desk -> {
          TxFiles files = new TxFiles();
          TxDraft draft = files.draft(file);
          Address account = desk.address(requireNonNullElse(multisig, from));
          requireNext(draft, account);
          TxDraft.Signing signing = desk.signingFor(account);
          PrivateKey key = desk.key(from);
          files.print(multisig == null ? whole(draft, key, signing) : part(draft, key, signing));
        });
  }

  private static Tx whole(TxDraft draft, PrivateKey key, TxDraft.Signing signing) {
    SignMode mode =
        draft.decoded().signers().size() == 1
            ? SignMode.SIGN_MODE_DIRECT
            : SignMode.SIGN_MODE_LEGACY_AMINO_JSON;
    return draft.signedBy(key, mode, signing).tx();
  }

  private static SignatureDescriptors part(TxDraft draft, PrivateKey key, TxDraft.Signing signing) {
    SignatureDescriptors.Builder part = SignatureDescriptors.newBuilder();
    part.addSignaturesBuilder()
        .setPublicKey(key.publicKey().toAny())
        .setSequence(signing.sequence())
        .getDataBuilder()
        .getSingleBuilder()
        .setMode(SignMode.SIGN_MODE_LEGACY_AMINO_JSON)
        .setSignature(ByteString.copyFrom(key.sign(draft.aminoDocument(signing))));
    return part.build();
  }
}
