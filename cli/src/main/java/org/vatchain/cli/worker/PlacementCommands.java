package org.vatchain.cli.worker;

import com.google.common.base.Ascii;
import com.google.common.net.HostAndPort;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.terminal.Output;
import org.vatchain.worker.protocol.VatId;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The subcommands of {@code vatd worker} that are run on the node's machine, with its home. */
final class PlacementCommands {
  private PlacementCommands() {}

  /** Each ends by showing where the vats are. */
  private abstract static class OnFleet implements Runnable {
    @Mixin private HomeOption home;
    @Mixin private Output output;

    abstract void change(Fleet fleet);

    @Override
    public final void run() {
      try (Fleet fleet = new Fleet(home.home())) {
        change(fleet);
        fleet.print(output);
      }
    }
  }

  @Command(
      name = "list",
      description = "Show which worker has each of a node's vats.",
      footer = "  vatd worker list --output json")
  static final class Show extends OnFleet {
    @Override
    void change(Fleet fleet) {}
  }

  @Command(
      name = "move",
      description = "Move one of a node's vats. The node may be running.",
      footer = "  vatd worker move v3 10.0.0.3:26660")
  static final class Move extends OnFleet {
    @Parameters(index = "0", paramLabel = "VAT", description = "Its id, such as v3.")
    private String vat;

    @Parameters(
        index = "1",
        paramLabel = "ADDR|local",
        description = "One of the node's workers, or the node's own machine.")
    private String destination;

    @Override
    void change(Fleet fleet) {
      VatId id =
          VatId.parse(Ascii.toLowerCase(vat))
              .orElseThrow(
                  () ->
                      new BadInput(
                          "%s is not a vat's id, such as v3; \"vatd query vats\" shows them"
                              .formatted(Text.quote(vat))));
      fleet.move(id, destination);
    }
  }

  @Command(
      name = "drain",
      description = "Move every vat off a worker, and give it no more. The node may be running.",
      footer = "  vatd worker drain 10.0.0.2:26660")
  static final class Drain extends OnFleet {
    @Parameters(paramLabel = "ADDR", description = "One of the node's workers.")
    private HostAndPort address;

    @Override
    void change(Fleet fleet) {
      fleet.drain(address);
    }
  }

  @Command(
      name = "undrain",
      description = "Let the node use a drained worker again, from its next start.",
      footer = "  vatd worker undrain 10.0.0.2:26660")
  static final class Undrain extends OnFleet {
    @Parameters(paramLabel = "ADDR", description = "The address that was drained.")
    private HostAndPort address;

    @Override
    void change(Fleet fleet) {
      fleet.undrain(address);
    }
  }

  @Command(
      name = "claim",
      description = "Let this copy of a node's home use the workers, in place of any other copy.",
      footer = "  vatd worker claim --home moved-home")
  static final class Claim extends OnFleet {
    @Override
    void change(Fleet fleet) {
      fleet.claim();
    }
  }
}
