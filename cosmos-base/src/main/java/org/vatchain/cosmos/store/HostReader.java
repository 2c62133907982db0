package org.vatchain.cosmos.store;

import com.google.common.collect.ImmutableList;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.Disk;

/**
 * The host's store as it was when this was opened. It takes no lock and writes nothing, so the node
 * may be running. For one thread at a time.
 */
public final class HostReader implements AutoCloseable {
  private final Rows rows;

  private final Stores stores;

  private HostReader(Rows rows, Stores stores) {
    this.stores = stores;
    this.rows = rows;
  }

  public static HostReader open(Path directory, Stores stores) {
    Path file = directory.resolve(MerkleStore.FILE);
    if (!Files.exists(file)) {
      throw new BadInput("there is no " + file + ", so no block has been committed there");
    }
    Rows rows = new Rows(Database.openReader(Disk.DURABLE, file, Rows.SCHEMA));
    rows.freeze();
    return new HostReader(rows, stores);
  }

  public Heights heights() {
    return rows.heights();
  }

  /** A retained height. The view lasts as long as this does, and needs no closing. */
  public StoreView at(long height) {
    Heights retained = heights();
    return new StoreView(
        height, retained, height == retained.latest() ? rows : rows.at(height), stores, () -> {});
  }

  /**
   * Rehashes the latest height from its entries up, checks the sums of earlier ones, and gives the
   * first things that are wrong.
   */
  public List<String> faults(int limit) {
    List<String> damage = rows.integrityFaults();
    if (!damage.isEmpty()) {
      return damage;
    }
    return ImmutableList.<String>builder()
        .addAll(TreeCheck.faults(rows, Roots.read(rows, stores), limit))
        .addAll(rows.pastFaults(limit))
        .build();
  }

  @Override
  public void close() {
    rows.close();
  }
}
