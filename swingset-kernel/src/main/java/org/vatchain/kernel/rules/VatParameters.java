package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNullElseGet;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.state.Queued;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.VatId;

/** What a named vat starts with. It is kept, for an upgrade that gives none. */
final class VatParameters {
  /** Stands for a vat's last parameters while an upgrade waits, since one ahead may change them. */
  private static final CapData LAST = new CapData("", List.of());

  private VatParameters() {}

  /** Parses a vat's parameters, and adds {@code chain} for the vat given, if any. */
  static Object parse(String json, @Nullable VatId chainFor) {
    Object parameters = PlainJson.parse(json, "the parameter object");
    if (chainFor == null) {
      return parameters;
    }
    if (!(parameters instanceof Map<?, ?> given) || given.containsKey("chain")) {
      throw new BadInput("the parameters must be a JSON object without the key \"chain\"");
    }
    Map<Object, Object> all = new TreeMap<>(given);
    all.put("chain", Capabilities.CHAIN.of(chainFor));
    return all;
  }

  /** Those of a vat's next incarnation. With no text, {@link #fillIn} gives them later. */
  static CapData ofUpgrade(VatState vat, String json) {
    return json.isEmpty()
        ? LAST
        : CapData.of(parse(json, vat.info.require().chainAccess() ? vat.id : null));
  }

  /** Gives an upgrade the vat's last parameters, if it waits for those. */
  static Queued fillIn(VatState vat, Queued queued) {
    if (!(queued.delivery() instanceof Delivery.Upgrade upgrade
        && upgrade.parameters().equals(LAST))) {
      return queued;
    }
    CapData last = requireNonNullElseGet(vat.parameters.get(), () -> ofUpgrade(vat, "{}"));
    return new Queued(
        queued.readyAt(),
        new Delivery.Upgrade(upgrade.program(), last, upgrade.upgradeMessage()),
        queued.answer());
  }

  /** Those from vatAdmin may mention objects, which keeping them would never let go. */
  static void keep(VatState vat, CapData parameters) {
    if (vat.info.require().named()) {
      vat.parameters.set(parameters);
    }
  }
}
