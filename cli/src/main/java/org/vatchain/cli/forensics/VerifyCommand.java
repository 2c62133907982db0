package org.vatchain.cli.forensics;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.terminal.Output;
import org.vatchain.node.forensics.Verification;
import org.vatchain.node.forensics.Verifier;
import org.vatchain.sync.Progress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code vatd verify}. */
@Command(
    name = "verify",
    description = {
      "Rehash a stopped node's data.",
      "It checks the host, the kernel, every vat, the snapshots and the hashes that link them, and"
          + " recounts the kernel's references. It changes nothing. The exit status is 3 if it"
          + " finds damage."
    },
    footerHeading = "%nExamples:%n",
    footer = {"  vatd verify", "  vatd verify --home net/node3 --output json"})
public final class VerifyCommand implements Callable<Integer> {
  @Mixin private HomeOption home;
  @Mixin private Output output;

  @Override
  public Integer call() {
    Verification found = Verifier.verify(home.initialized());
    Hash appHash = found.appHash();
    ObjectNode json =
        Json.object()
            .put("sound", found.isSound())
            .put("height", found.height())
            .put("appHash", appHash == null ? null : Text.hex(appHash))
            .put("vats", found.vats())
            .put("bytes", found.bytes())
            .put("snapshots", found.snapshots());
    json.set("elsewhere", Findings.json(found.elsewhere()));
    json.set("faults", Findings.json(found.faults()));
    output.print(json, describe(found, json.path("appHash").asText()));
    return found.isSound() ? 0 : Findings.FOUND;
  }

  private String describe(Verification found, String appHash) {
    List<String> lines = new ArrayList<>();
    if (found.isSound()) {
      lines.add("Height %s is sound, with the app hash %s.".formatted(found.height(), appHash));
      lines.add(
          "Rehashed the host, the kernel, %s vats (%s) and %s snapshots."
              .formatted(found.vats(), Progress.megabytes(found.bytes()), found.snapshots()));
    } else {
      found.faults().forEach(fault -> lines.add(fault.part() + ": " + fault.problem()));
      lines.add(
          found.faults().stream().allMatch(fault -> fault.part().equals("snapshot"))
              ? "The state is sound. Remove each such file with: "
                  + home.command("snapshots delete HEIGHT")
              : "The state is damaged. Replace it with: "
                  + home.command("snapshots restore HEIGHT"));
    }
    if (!found.elsewhere().isEmpty()) {
      lines.add(
          "Not rehashed, since remote workers keep them: " + String.join(", ", found.elsewhere()));
    }
    return String.join("\n", lines);
  }
}
