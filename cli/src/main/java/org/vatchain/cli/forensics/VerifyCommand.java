package org.vatchain.cli.forensics;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.vatchain.app.config.Home;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.terminal.Output;
import org.vatchain.node.forensics.Verification;
import org.vatchain.node.forensics.Verifier;
import org.vatchain.node.home.Checkup;
import org.vatchain.node.home.Diagnosis;
import org.vatchain.node.home.Finding;
import org.vatchain.sync.Progress;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code vatd verify}. */
@Command(
    name = "verify",
    description = {
      "Rehash a stopped node's data.",
      "It checks that no part is missing or from another time, then the host, the kernel, every vat, the snapshots and the hashes that link them, and"
          + " recounts the kernel's references. It changes nothing. The exit status is 3 if it"
          + " finds damage."
    },
    footer = {"  vatd verify", "  vatd verify --home net/node3 --output json"})
public final class VerifyCommand implements Callable<Integer> {
  @Mixin private HomeOption home;
  @Mixin private Output output;

  @Override
  public Integer call() {
    Home stopped = home.initialized();
    Checkup checkup = Checkup.of(stopped, home::command);
    Verification found =
        checkup.diagnoses().isEmpty() || Verifier.hasState(stopped)
            ? Verifier.verify(stopped)
            : Verification.NOTHING;
    List<Diagnosis> diagnoses = withDamage(checkup, found.faults());
    Hash appHash = found.appHash();
    ObjectNode json =
        Json.object()
            .put("sound", diagnoses.isEmpty())
            .put("height", found.height())
            .put("appHash", appHash == null ? null : Text.hex(appHash))
            .put("vats", found.vats())
            .put("bytes", found.bytes())
            .put("snapshots", found.snapshots());
    json.set("elsewhere", Findings.json(found.elsewhere()));
    json.set(
        "faults",
        Findings.json(diagnoses.stream().flatMap(each -> each.findings().stream()).toList()));
    json.set("remedies", Findings.json(diagnoses.stream().map(Diagnosis::remedy).toList()));
    output.print(json, describe(found, diagnoses, json.path("appHash").asText()));
    return diagnoses.isEmpty() ? 0 : Findings.FOUND;
  }

  /** A rehash of parts that do not fit only finds that again, in other words. */
  private List<Diagnosis> withDamage(Checkup checkup, List<Finding> damage) {
    if (damage.isEmpty() || checkup.partsMisfit()) {
      return checkup.diagnoses();
    }
    String remedy =
        damage.stream().allMatch(fault -> fault.part().equals("snapshot"))
            ? "The state is sound. Remove each such file with: "
                + home.command("snapshots delete HEIGHT")
            : "The state is damaged. " + checkup.replacement();
    return ImmutableList.<Diagnosis>builder()
        .addAll(checkup.diagnoses())
        .add(new Diagnosis(damage, remedy))
        .build();
  }

  private static String describe(Verification found, List<Diagnosis> diagnoses, String appHash) {
    List<String> lines = new ArrayList<>();
    if (diagnoses.isEmpty()) {
      lines.add("Height %s is sound, with the app hash %s.".formatted(found.height(), appHash));
      lines.add(
          "Rehashed the host, the kernel, %s vats (%s) and %s snapshots."
              .formatted(found.vats(), Progress.megabytes(found.bytes()), found.snapshots()));
    }
    for (Diagnosis diagnosis : diagnoses) {
      diagnosis.findings().forEach(fault -> lines.add(fault.part() + ": " + fault.problem()));
      lines.add(diagnosis.remedy());
    }
    if (!found.elsewhere().isEmpty()) {
      lines.add(
          "Not rehashed, since remote workers keep them: " + String.join(", ", found.elsewhere()));
    }
    return String.join("\n", lines);
  }
}
