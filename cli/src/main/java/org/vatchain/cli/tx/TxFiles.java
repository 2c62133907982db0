package org.vatchain.cli.tx;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Message;
import java.nio.file.Path;
import org.vatchain.app.config.TextFiles;
import org.vatchain.app.query.ProtoJson;
import org.vatchain.app.release.Release;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.proto.tx.Tx;

/** Transactions, and parts of them, in the JSON files that the Cosmos SDK's commands use. */
final class TxFiles {
  private final ModuleSet modules = Release.CURRENT.describe();
  private final ProtoJson json = new ProtoJson(modules);

  <M extends Message> M read(Path file, M prototype) {
    return read(file, TextFiles.readJson(file), prototype);
  }

  <M extends Message> M read(Path file, JsonNode part, M prototype) {
    return Fields.within(file.toString(), () -> json.readStrictly(prototype, part));
  }

  TxDraft draft(Path file) {
    TxDraft draft = new TxDraft(modules.txRules(), read(file, Tx.getDefaultInstance()));
    Fields.within(file.toString(), draft::decoded);
    return draft;
  }

  void print(Message message) {
    System.out.println(json.write(message));
  }
}
