package org.vatchain.cli.author;

import com.google.common.io.Files;
import org.vatchain.cli.code.VatCode;
import org.vatchain.client.grpc.BundleUpload;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.UpgradeStyle;

/**
 * A vat that is to run under a name.
 *
 * @param code as {@link VatCode#parse} reads it
 */
public record Contract(String name, String code, String parametersJson) {
  public Contract {
    name = new ContractName(name).text();
  }

  /** What a vat is called unless it is given a name: its file's, or its Java vat's. */
  public static String usualName(String code) {
    return Files.getNameWithoutExtension(code.replaceFirst("^java:", ""));
  }

  /** Starts the vat on its code, once that is installed, and waits for the outcome. */
  public QueryOutcomeResponse deploy(NodeClient node, TxSender sender, VatCode built) {
    built.bundle().ifPresent(bundle -> BundleUpload.install(node, sender, bundle));
    return sender.outcomeOf(
        sender.commit(
            MsgDeploy.newBuilder()
                .setSender(sender.address().toString())
                .setName(name)
                .setBundleId(built.bundleId())
                .setJava(built.javaName())
                .setParameters(parametersJson)
                .build()));
  }

  /** The same for a vat that runs. A replay has the parameters of its history. */
  public QueryOutcomeResponse upgrade(
      NodeClient node, TxSender sender, VatCode built, UpgradeStyle style) {
    built.bundle().ifPresent(bundle -> BundleUpload.install(node, sender, bundle));
    return sender.outcomeOf(
        sender.commit(
            MsgUpgrade.newBuilder()
                .setSender(sender.address().toString())
                .setVat(name)
                .setBundleId(built.bundleId())
                .setJava(built.javaName())
                .setParameters(style == UpgradeStyle.UPGRADE_STYLE_DURABLE ? parametersJson : "")
                .setStyle(style)
                .build()));
  }
}
