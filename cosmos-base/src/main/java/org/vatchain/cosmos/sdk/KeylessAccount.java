package org.vatchain.cosmos.sdk;

import java.util.List;
import org.vatchain.cosmos.crypto.Address;

/**
 * A module's account, which only that module spends from.
 *
 * @param blocked whether users and vats may not pay it, since the module keeps its books
 */
public record KeylessAccount(String name, List<Permission> permissions, boolean blocked) {
  public Address address() {
    return Address.ofModule(name);
  }
}
