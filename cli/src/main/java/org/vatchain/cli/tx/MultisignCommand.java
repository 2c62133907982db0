package org.vatchain.cli.tx;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.crypto.AccountKey;
import org.vatchain.cosmos.crypto.MultisigKey;
import org.vatchain.cosmos.crypto.PublicKey;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.proto.tx.SignatureDescriptor;
import org.vatchain.proto.tx.SignatureDescriptors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code vatd tx multisign}. */
@Command(
    name = "multisign",
    aliases = "multi-sign",
    description = "Join the signatures of a multisig's members, and print the transaction.",
    footer = "  vatd tx multisign tx.json board alice.json bob.json > signed.json")
final class MultisignCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "FILE", description = "What --generate-only printed.")
  private Path file;

  @Parameters(index = "1", paramLabel = "MULTISIG", description = "Its name in the keyring.")
  private String name;

  @Parameters(
      index = "2..*",
      arity = "1..*",
      paramLabel = "SIGNATURE",
      description = "What \"tx sign --multisig\" printed.")
  private List<Path> signatures;

  @Mixin private SigningOptions options;

  @Override
  public void run() {
    options.with(
        desk -> {
          TxFiles files = new TxFiles();
          TxDraft draft = files.draft(file);
          MultisigKey key =
              desk.multisig(name).orElseThrow(() -> new BadInput(name + " is no known multisig"));
          SignCommand.requireNext(draft, key.address());
          TxDraft.Signing signing = desk.signingFor(key.address());
          Map<PublicKey, ByteString> parts = partsOf(key, draft.aminoDocument(signing), files);
          if (parts.size() < key.threshold()) {
            throw new BadInput(
                "%s needs %s members' signatures, and these are of %s"
                    .formatted(name, key.threshold(), parts.size()));
          }
          files.print(draft.signedBy(key, parts, signing.sequence()).tx());
        });
  }

  private Map<PublicKey, ByteString> partsOf(MultisigKey key, byte[] document, TxFiles files) {
    Map<PublicKey, ByteString> parts = new HashMap<>();
    for (Path each : signatures) {
      for (SignatureDescriptor part :
          files.read(each, SignatureDescriptors.getDefaultInstance()).getSignaturesList()) {
        ByteString signature = part.getData().getSingle().getSignature();
        if (!(AccountKey.of(part.getPublicKey()) instanceof PublicKey member)
            || !key.members().contains(member)) {
          throw new BadInput(each + " is signed by no member of " + name);
        } else if (!member.verifies(document, signature.toByteArray())) {
          throw new BadInput(
              each + " is the signature of another transaction, chain, account or sequence");
        }
        parts.put(member, signature);
      }
    }
    return parts;
  }
}
