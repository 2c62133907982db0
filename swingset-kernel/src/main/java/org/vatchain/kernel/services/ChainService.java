package org.vatchain.kernel.services;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import java.util.List;
import java.util.regex.Pattern;
import org.vatchain.cdp.BadInput;
import org.vatchain.kernel.rules.Alarm;
import org.vatchain.kernel.rules.Capabilities;
import org.vatchain.kernel.rules.Core;
import org.vatchain.kernel.rules.Directory;
import org.vatchain.kernel.rules.Requests;
import org.vatchain.kernel.rules.Service;
import org.vatchain.kernel.rules.ServiceCall;
import org.vatchain.kernel.state.Payable;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.Kref.ObjectRef;
import org.vatchain.worker.protocol.VatId;

/**
 * A named vat's way to the chain. The kernel keeps what the vat publishes and shares, and passes
 * every other call to the host, whose answer comes in a later round.
 *
 * <p>A subject names the vat by id, so a capability that outlives its vat does not pass to a later
 * vat of the same name.
 */
record ChainService(Core core) {
  private static final Pattern PATH_SEGMENT = Pattern.compile("[A-Za-z0-9_-]{1,100}");
  private static final int PATH_LENGTH_MAX = 1000;
  private static final int PAYABLE_MAX = 256;
  private static final int METHOD_LENGTH_MAX = 256;

  Object serveChain(ServiceCall call) {
    String vat = nameOf(call.subject());
    return switch (call.method()) {
      case "publish" -> {
        new Directory(core).publish(vat, ownObject(call), payable(call));
        yield Passable.Constant.UNDEFINED;
      }
      case "share" -> {
        new Directory(core).share(vat, ownObject(call));
        yield Passable.Constant.UNDEFINED;
      }
      case "lookup" -> {
        new Directory(core).lookUp(call.text(0), call.result());
        yield Service.LATER;
      }
      case "getTimer" -> {
        new Alarm(core).askForService(call.result());
        yield Service.LATER;
      }
      case "getStorageNode" -> Capabilities.STORAGE_NODE.of(call.subject());
      case "getVatAdmin" -> Capabilities.VAT_ADMIN_SERVICE.of(call.subject());
      case "emit" -> emit(vat, call);
      case "pay" -> request(vat, "pay", List.of(call.arg(0), call.arg(1), servedCall()), call);
      default -> request(vat, call.method(), call.args(), call);
    };
  }

  /**
   * A storage node's subject is its vat's id, and then a dot before each segment of its path.
   *
   * @param sequence whether it keeps a block's values in a stream cell, or only the last, bare
   */
  Object serveStorageNode(ServiceCall call, boolean sequence) {
    List<String> parts = Splitter.on('.').limit(2).splitToList(call.subject());
    String vat = nameOf(parts.get(0));
    String path = parts.size() == 1 ? "" : parts.get(1);
    return switch (call.method()) {
      case "makeChildNode" -> {
        if (!PATH_SEGMENT.matcher(call.text(0)).matches() || path.length() > PATH_LENGTH_MAX) {
          throw new BadInput(
              "a storage path has up to "
                  + PATH_LENGTH_MAX
                  + " characters, and each segment is 1 to 100 letters, digits, _ or -");
        }
        Options options = new Options(call, 1, ImmutableSet.of("sequence"));
        yield storageNode(options.get("sequence", Boolean.class, sequence))
            .of(call.subject() + "." + call.text(0));
      }
      case "getPath" -> "published." + vat + (path.isEmpty() ? "" : "." + path);
      case "getDevice" -> storageNode(sequence).device(call.subject());
      case "setValue" ->
          request(vat, sequence ? "setValue" : "setBareValue", List.of(path, call.text(0)), call);
      case "remove", "getStoreKey" -> request(vat, call.method(), List.of(path), call);
      default -> throw call.unknownMethod();
    };
  }

  private static Capabilities storageNode(boolean sequence) {
    return sequence ? Capabilities.STORAGE_NODE : Capabilities.BARE_STORAGE_NODE;
  }

  private static Payable payable(ServiceCall call) {
    Options options = new Options(call, 1, ImmutableSet.of("payable", "ibcPayable"));
    return new Payable(methods(options, "payable"), methods(options, "ibcPayable"));
  }

  private static List<String> methods(Options options, String option) {
    List<?> methods = options.get(option, List.class, List.of());
    if (methods.size() > PAYABLE_MAX
        || !methods.stream()
            .allMatch(name -> name instanceof String text && text.length() <= METHOD_LENGTH_MAX)) {
      throw options.invalid(option);
    }
    return methods.stream().map(String.class::cast).toList();
  }

  private ObjectRef ownObject(ServiceCall call) {
    if (call.arg(0) instanceof Passable.Reference reference
        && reference.slot() instanceof ObjectRef object
        && call.subject().equals(String.valueOf(core.state().objects.require(object).owner()))) {
      return object;
    }
    throw new BadInput("a vat can " + call.method() + " only a remotable object of its own");
  }

  /** The host cannot refuse it, so the vat need not wait for the answer. */
  private Object emit(String vat, ServiceCall call) {
    VatEvent event = VatEvent.of(call);
    if (core.accounts().isDeepInDebt(call.party())) {
      throw new BadInput("the vat owes too much to emit more events; fund it");
    }
    String argsJson = PlainJson.write(List.of(event.type(), event.attributes(), servedCall()));
    new Requests(core).add(vat, call.method(), argsJson, null, call.party());
    return Passable.Constant.UNDEFINED;
  }

  private String servedCall() {
    return requireNonNullElse(core.state().routingFor.get(), "");
  }

  private Object request(String vat, String method, List<?> args, ServiceCall call) {
    return new Requests(core).forward(vat, method, args, call);
  }

  private String nameOf(String vatId) {
    return holder(core, vatId).info.require().name();
  }

  /** The vat that a subject names, which must be alive. */
  static VatState holder(Core core, String vatId) {
    VatState vat = core.state().vat(VatId.parse(vatId).orElseThrow());
    if (!vat.isAlive()) {
      throw new BadInput("the vat that was given this access to the chain has ended");
    }
    return vat;
  }
}
