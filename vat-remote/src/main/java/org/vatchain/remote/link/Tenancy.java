package org.vatchain.remote.link;

import static java.util.Objects.requireNonNull;

import io.grpc.Status;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.codec.Codec;
import org.vatchain.cdp.disk.Database;
import org.vatchain.cdp.disk.Directories;
import org.vatchain.cdp.disk.Disk;

/**
 * Who a worker is, and which node it serves. The id is made with the file, so a worker that has
 * lost its disk is a stranger to its node. One thread at a time may use it.
 */
final class Tenancy implements AutoCloseable {
  /** One row. The tenant is the last {@link NodeRun} that was admitted. Nothing here is hashed. */
  private static final Database.Schema SCHEMA =
      new Database.Schema(1, List.of("CREATE TABLE host (id TEXT NOT NULL, tenant BLOB)"));

  private static final Codec<NodeRun> CALLER = Codec.of(NodeRun.class);

  private final WorkerFiles files;
  private final List<String> engines;
  private final Database database;
  private final String id;
  private @Nullable NodeRun tenant;

  Tenancy(Disk disk, WorkerFiles files, List<String> engines) {
    this.files = files;
    this.engines = engines;
    database = Database.open(disk, files.tenancy(), SCHEMA);
    database.transact(
        () ->
            database.update(
                "INSERT INTO host SELECT ?, NULL WHERE NOT EXISTS (SELECT 1 FROM host)",
                UUID.randomUUID().toString()));
    id = requireNonNull(database.first("SELECT id FROM host", row -> row.getString(1)));
    tenant =
        database.first(
            "SELECT tenant FROM host WHERE tenant NOT NULL",
            row -> CALLER.decode(Bytes.wrap(row.getBytes(1))));
  }

  String id() {
    return id;
  }

  boolean serves(String node) {
    return tenant != null && tenant.node().equals(node);
  }

  /** Throws the reason, if the worker would not serve this caller. */
  void check(NodeRun caller, boolean tenantIsConnected) {
    if (!caller.engines().equals(engines)) {
      throw WorkerService.refusal(
          "its engines differ from the node's, so run one build of vatd on both: it has %s, and the node has %s"
              .formatted(only(engines, caller.engines()), only(caller.engines(), engines)));
    } else if (tenant == null || tenant.equals(caller)) {
      return;
    }
    if (!serves(caller.node())) {
      if (tenantIsConnected || (!tenant.temporary() && !Directories.list(files.vats()).isEmpty())) {
        throw WorkerService.refusal(
            "it serves another node; drain it there, or start it with a new, empty home");
      }
    } else if (caller.epoch() <= tenant.epoch()) {
      throw WorkerService.refusal(
          ("it has seen epoch %s of this node, and refuses epoch %s: another copy of the node's"
                  + " home has been started since; to use this one instead, stop that and run"
                  + " \"vatd worker claim\" on this")
              .formatted(tenant.epoch(), caller.epoch()));
    } else if (tenantIsConnected) {
      throw Status.ALREADY_EXISTS
          .withDescription("another copy of this node's home is running, and is connected to it")
          .asRuntimeException();
    }
  }

  /** Durably takes a caller that passed {@link #check}. No vat may be open. */
  void admit(NodeRun caller) {
    if (!serves(caller.node())) {
      Directories.delete(files.vats());
    }
    database.transact(() -> database.update("UPDATE host SET tenant = ?", CALLER.encode(caller)));
    tenant = caller;
  }

  @Override
  public void close() {
    database.close();
  }

  private static String only(List<String> these, List<String> those) {
    List<String> extra = these.stream().filter(line -> !those.contains(line)).toList();
    return extra.isEmpty() ? "no other" : String.join(", ", extra);
  }
}
