package org.vatchain.cli.tx;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.vatchain.app.config.TextFiles;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.code.VatCode;
import org.vatchain.proto.swingset.MsgCoreEval;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What a core eval is made from. */
final class CoreEvalFiles {
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_$][\\w$]*");

  /** A message that lacks only its signer, and the code that must be installed before it. */
  record Read(MsgCoreEval.Builder message, List<VatCode> bundles) {}

  @Parameters(index = "0", paramLabel = "PERMIT", description = "The powers that it gets, as JSON.")
  private Path permit;

  @Parameters(
      index = "1",
      paramLabel = "CODE",
      description = "A script whose last value is a function of those powers.")
  private Path code;

  @Option(
      names = "--bundle",
      paramLabel = "NAME=FILE",
      description = "First install this source or bundle, and give the script its id as NAME.")
  private Map<String, Path> bundles = new LinkedHashMap<>();

  Read read() {
    String permits = TextFiles.readJson(permit).toString();
    StringBuilder script = new StringBuilder();
    List<VatCode> needed = new ArrayList<>();
    bundles.forEach(
        (name, file) -> {
          if (!IDENTIFIER.matcher(name).matches()) {
            throw new BadInput("--bundle needs a JavaScript name, not " + Text.quote(name));
          }
          VatCode bundle = VatCode.parse(file.toString());
          needed.add(bundle);
          // All on the first line, so that an error's line is the file's.
          script.append("const %s = %s; ".formatted(name, Json.string(bundle.bundleId())));
        });
    script.append(TextFiles.read(code));
    return new Read(
        MsgCoreEval.newBuilder().setJsonPermits(permits).setJsCode(script.toString()), needed);
  }
}
