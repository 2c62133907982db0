package org.vatchain.app.swingset;

import com.google.common.collect.Comparators;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.sdk.ErrorCode;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.store.StateView;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.kernel.api.BlockOutput;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.worker.protocol.VatId;

/**
 * Who holds a name. The name's coins and storage outlive its vat, so it stays with its owner, who
 * alone, besides the authority, can start another vat under it.
 *
 * @param owner null for whoever is the authority
 * @param vat the latest vat to start under the name, living or not
 * @param deploying how many deployments under the name have not settled
 */
public record VatName(@Nullable Address owner, @Nullable VatId vat, long deploying) {
  public static final StoreMap<VatName> BY_NAME = StoreMap.of(Mirror.STORE, "name/", VatName.class);

  public static Optional<VatName> find(StateView state, String name) {
    return BY_NAME.find(state, Bytes.of(name));
  }

  /** The vat with this id, or the latest under this name, living or not. */
  static Optional<VatId> vatOf(StateView state, String nameOrId) {
    return VatId.parse(nameOrId).or(() -> find(state, nameOrId).map(VatName::vat));
  }

  /** The address that holds the coins of the vat with this name. */
  public static Address addressOf(String name) {
    return Address.ofModule("vat/" + name);
  }

  /** Gives the authority the names of the vats that the genesis step started. */
  static void giveToGenesisVats(State state, List<VatSpec> vats, BlockOutput output) {
    // A vat that a vat creates may carry the same label, but it comes later.
    Map<String, VatId> firstIds = new HashMap<>();
    for (Report report : output.reports()) {
      if (report instanceof Report.VatChanged vat) {
        firstIds.merge(vat.name(), vat.id(), Comparators::min);
      } else if (report instanceof Report.VatEnded vat) {
        firstIds.merge(vat.name(), vat.id(), Comparators::min);
      }
    }
    for (VatSpec vat : vats) {
      reserve(state, vat.name(), null);
      settle(state, vat.name(), null, firstIds.get(vat.name()));
    }
  }

  /** Holds a name for a deployment. A null deployer is the authority. */
  static void reserve(State state, String name, @Nullable Address deployer) {
    VatName held = find(state, name).orElse(new VatName(deployer, null, 0));
    if (deployer != null && !deployer.equals(held.owner)) {
      throw ErrorCode.UNAUTHORIZED.because("the name " + name + " belongs to someone else");
    }
    BY_NAME.put(state, Bytes.of(name), new VatName(held.owner, held.vat, held.deploying + 1));
  }

  /** Ends a reservation. A name under which no vat ever started becomes free again. */
  static void settle(
      State state, String name, @Nullable Address deployer, @Nullable VatId started) {
    Bytes id = Bytes.of(name);
    VatName held = BY_NAME.get(state, id);
    if (started != null) {
      BY_NAME.put(state, id, new VatName(deployer, started, held.deploying - 1));
    } else if (held.vat != null || held.deploying > 1) {
      BY_NAME.put(state, id, new VatName(held.owner, held.vat, held.deploying - 1));
    } else {
      BY_NAME.remove(state, id);
    }
  }
}
