package org.vatchain.kernel.rules;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.state.Cause;
import org.vatchain.kernel.state.Fifo;
import org.vatchain.kernel.state.KernelPromise;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.kernel.state.Route;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Message;
import org.vatchain.worker.protocol.Resolution;
import org.vatchain.worker.protocol.VatId;

/** Takes a message one hop: to a vat's queue, to a promise's, to a service, or to its rejection. */
final class Router {
  static final String VAT_TERMINATED = "vat terminated";

  /** The party of what no vat is known to have sent. It is exempt. */
  static final String KERNEL = "";

  /** The body of data that is exactly one object. */
  private static final Pattern SINGLE_OBJECT = Pattern.compile("#\"\\$0[.\"].*", Pattern.DOTALL);

  private final KernelState state;
  private final Ledger ledger;
  private final References references;
  private final Inputs inputs;
  private final Promises promises;
  private final Postage postage;
  private final Function<String, @Nullable Service> services;

  Router(Core core, Function<String, @Nullable Service> services) {
    state = core.state();
    ledger = core.ledger();
    references = core.references();
    inputs = core.inputs();
    promises = core.promises();
    postage = new Postage(state, core.accounts());
    this.services = services;
  }

  /**
   * The caller holds the message's counts until this returns.
   *
   * @param party who answers for it, or {@link #KERNEL}
   */
  void route(Message message, String party) {
    try {
      Kref target = message.target();
      if (target instanceof ObjectRef object) {
        toObject(object, message, party);
      } else if (target instanceof PromiseRef promise) {
        toPromise(promise, message, party);
      } else if (target instanceof Kref.Service service) {
        toService(service, message, party);
      } else if (target instanceof Kref.Device device && message.result() == null) {
        toService(device.service(), message, party);
      } else {
        throw new BadInput("a device node takes no messages");
      }
    } catch (BadInput e) {
      promises.reject(message.result(), requireNonNull(e.getMessage()));
    }
  }

  private void toObject(ObjectRef object, Message message, String party) {
    VatId owner = state.objects.require(object).owner();
    VatState vat = owner == null ? null : state.vat(owner);
    if (vat == null || !vat.isAlive()) {
      throw new BadInput(VAT_TERMINATED);
    }
    post(new Route(party, vat.id), message);
    inputs.add(
        vat, new Delivery.Deliver(message, vat.info.require().outlivesFaults()), null, false);
  }

  /** Moves on one message that waited for a promise which has been resolved, if there is any. */
  boolean forwardWaitingMessage() {
    if (state.resolved.isEmpty()) {
      return false;
    }
    Fifo<Message> waiting = state.waiting(state.resolved.get(0));
    Message message = waiting.remove();
    if (waiting.isEmpty()) {
      state.resolved.remove();
    }
    ledger.charge(Ledger.COMPUTRONS_PER_ITEM);
    Cause cause = postage.cancel(message.result());
    route(message, cause instanceof Cause.Sent sent ? sent.route().party() : KERNEL);
    message.forEachReference(references::release);
    return true;
  }

  private void toPromise(PromiseRef promise, Message message, String party) {
    KernelPromise entry = state.promises.require(promise);
    Resolution resolution = entry.resolution();
    if (resolution == null) {
      post(new Route(party, null), message);
      state.promises.put(promise, entry.asAwaited());
      message.forEachReference(references::retain);
      state.waiting(promise).add(message);
    } else if (resolution.rejected()) {
      promises.settle(message.result(), true, resolution.data());
    } else if (isSingleObject(resolution.data())) {
      Kref object = resolution.data().slots().get(0);
      route(new Message(object, message.methargs(), message.result()), party);
    } else {
      throw new BadInput(AgoricReasons.notCallable(message));
    }
  }

  private void post(Route route, Message message) {
    postage.press(route);
    postage.stamp(route, message);
  }

  private static boolean isSingleObject(CapData data) {
    return data.slots().size() == 1
        && !data.slots().get(0).isPromise()
        && SINGLE_OBJECT.matcher(data.body()).matches();
  }

  private void toService(Kref.Service target, Message message, String party) {
    ledger.charge(message.methargs().body().length());
    Route route = new Route(party, null);
    PromiseRef answer = message.result();
    if (answer != null) {
      postage.press(route);
    }
    ServiceCall call = ServiceCall.of(target, message, party);
    Service service = services.apply(target.kind());
    if (service == null) {
      throw call.unknownMethod();
    }
    Object result = service.serve(call);
    if (result != Service.LATER) {
      promises.fulfill(answer, result);
    } else if (answer != null && state.promises.require(answer).resolution() == null) {
      postage.stamp(route, message);
    }
  }
}
