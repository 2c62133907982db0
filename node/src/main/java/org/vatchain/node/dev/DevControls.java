package org.vatchain.node.dev;

import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.vatchain.app.config.Home;
import org.vatchain.app.query.Queries;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.proto.v1.DevGrpc;
import org.vatchain.proto.v1.DevResponse;
import org.vatchain.proto.v1.DevStateRequest;
import org.vatchain.proto.v1.DevTimeRequest;

/** {@code vatchain.v1.Dev}: moving the dev chain's time, and saving and restoring its state. */
public final class DevControls {
  private static final Logger LOG = LoggerFactory.getLogger(DevControls.class);

  private final DevChain chain;
  private final Queries queries;
  private final SavedStates saved;
  private final List<Runnable> afterRestoring = new CopyOnWriteArrayList<>();

  /** Adds its routes to the queries'. */
  public DevControls(Home home, DevChain chain, Queries queries) {
    this.chain = chain;
    this.queries = queries;
    this.saved = new SavedStates(home);
    QueryRouter routes = queries.routes();
    routes.relay(
        DevGrpc.getAdvanceTimeMethod(), "POST /vatchain/v1/dev/advance_time", this::advanceTime);
    routes.relay(DevGrpc.getSaveMethod(), "POST /vatchain/v1/dev/save", this::save);
    routes.relay(DevGrpc.getRestoreMethod(), "POST /vatchain/v1/dev/restore", this::restore);
  }

  public void afterRestoring(Runnable listener) {
    afterRestoring.add(listener);
  }

  private DevResponse advanceTime(DevTimeRequest request) {
    return report("moved time on", chain.advanceTime(Duration.ofSeconds(request.getSeconds())));
  }

  private synchronized DevResponse save(DevStateRequest request) {
    String name = request.getName();
    saved.requireRoomFor(name);
    return pausing(
        "saved " + name, () -> chain.whileClosed(() -> saved.save(name, chain.history().blocks())));
  }

  private synchronized DevResponse restore(DevStateRequest request) {
    String name = request.getName();
    saved.require(name);
    DevResponse restored =
        pausing("restored " + name, () -> chain.returnTo(() -> saved.restore(name)));
    afterRestoring.forEach(Runnable::run);
    return restored;
  }

  private DevResponse pausing(String done, Supplier<DevBlock> work) {
    return queries.pauseFor(() -> report(done, work.get()));
  }

  private static DevResponse report(String done, DevBlock latest) {
    Timestamp time = latest.header().getTime();
    LOG.info("{}: height {}, {}", done, latest.height(), Timestamps.toString(time));
    return DevResponse.newBuilder().setHeight(latest.height()).setTime(time).build();
  }
}
