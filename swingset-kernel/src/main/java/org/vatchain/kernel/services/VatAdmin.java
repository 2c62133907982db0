package org.vatchain.kernel.services;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableSet;
import java.math.BigDecimal;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.kernel.rules.Births;
import org.vatchain.kernel.rules.Bundles;
import org.vatchain.kernel.rules.Capabilities;
import org.vatchain.kernel.rules.Core;
import org.vatchain.kernel.rules.Endings;
import org.vatchain.kernel.rules.Families;
import org.vatchain.kernel.rules.Service;
import org.vatchain.kernel.rules.ServiceCall;
import org.vatchain.kernel.state.JavaScriptVersions;
import org.vatchain.kernel.state.MeterState;
import org.vatchain.kernel.state.VatInfo;
import org.vatchain.kernel.state.VatState;
import org.vatchain.worker.bundle.BundleReader;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.passable.Passable.Constant;
import org.vatchain.worker.passable.PlainJson;
import org.vatchain.worker.protocol.CapData;
import org.vatchain.worker.protocol.Delivery;
import org.vatchain.worker.protocol.Kref.Bundlecap;
import org.vatchain.worker.protocol.Program;
import org.vatchain.worker.protocol.VatId;

/**
 * Agoric's vatAdmin API: its root, its service, and the admin node of each vat.
 *
 * <p>The root's service has no subject, and is trusted. One that {@code chain} gave has its vat's
 * id, and can do nothing that outlasts that vat or that it does not pay for.
 */
record VatAdmin(Core core) {
  private static final Pattern VAT_NAME = Pattern.compile("[A-Za-z0-9._-]{1,199}");

  /** The first line is ours or has effect here; the second only tunes Agoric's own kernel. */
  private static final ImmutableSet<String> CREATE_OPTIONS =
      ImmutableSet.of(
          "name",
          "vatParameters",
          "meter",
          "critical",
          "workerVersion",
          "keepsHistory",
          "survivesFaults",
          "managerType",
          "nodeOptions",
          "enablePipelining",
          "useTranscript",
          "reapInterval",
          "enableSetup");

  private static final ImmutableSet<String> UPGRADE_OPTIONS =
      ImmutableSet.of("vatParameters", "upgradeMessage", "workerVersion");

  Object serveRoot(ServiceCall call) {
    return switch (call.method()) {
      case "createVatAdminService" -> Capabilities.VAT_ADMIN_SERVICE.of("");
      case "getCriticalVatKey" -> Capabilities.CRITICAL_VAT_KEY.of("");
      case "upgradeStaticVat" -> {
        VatId vat =
            VatId.parse(call.text(0)).orElseThrow(() -> new BadInput("that is not a vat id"));
        yield upgrade(running(vat, call), new Bundles(core).byId(call.text(2)), call, 3);
      }
      default -> throw call.unknownMethod();
    };
  }

  Object serveService(ServiceCall call) {
    VatId owner = call.subject().isEmpty() ? null : ChainService.holder(core, call.subject()).id;
    boolean trusted = owner == null;
    Bundles bundles = new Bundles(core);
    Meters meters = new Meters(core.state());
    return switch (call.method()) {
      case "getBundleCap" -> bundles.lend(bundles.byId(call.text(0)), trusted);
      // A bundle that has a name stays for good anyway.
      case "getNamedBundleCap" -> bundles.lend(bundles.byName(call.text(0)), true);
      case "getBundleIDByName" -> bundles.byName(call.text(0)).id();
      case "waitForBundleCap" -> {
        bundles.await(call.text(0), trusted, call.result());
        yield Service.LATER;
      }
      case "createMeter" ->
          meters.create(
              new MeterState(false, Meters.amount(call, 0), Meters.amount(call, 1)), owner);
      case "createUnlimitedMeter" -> meters.create(new MeterState(true, 0, 0), owner);
      case "createVat" ->
          create(
              trusted && call.arg(0) instanceof Map<?, ?> whole
                  ? bundles.install(BundleReader.read(Bytes.of(PlainJson.write(whole))))
                  : bundlecap(call),
              call,
              owner);
      case "createVatByName" -> create(bundles.byName(call.text(0)), call, owner);
      default -> throw call.unknownMethod();
    };
  }

  Object serveAdminNode(ServiceCall call) {
    VatState vat = running(VatId.parse(call.subject()).orElseThrow(), call);
    switch (call.method()) {
      case "upgrade" -> {
        return upgrade(vat, bundlecap(call), call, 1);
      }
      case "done" -> {
        if (call.result() != null) {
          core.references().retain(call.result());
          vat.mourners.add(call.result());
        }
        return Service.LATER;
      }
      case "terminateWithFailure" -> {
        new Endings(core).doomInTurn(vat, CapData.of(call.arg(0)), call.result());
        return Service.LATER;
      }
      case "changeOptions" -> {
        checkReapInterval(new Options(call, 0, ImmutableSet.of("reapInterval")));
        return Constant.UNDEFINED;
      }
      default -> throw call.unknownMethod();
    }
  }

  /** A vat reaps on its own schedule here, which vat code cannot observe. */
  private static void checkReapInterval(Options options) {
    Object interval = options.get("reapInterval");
    boolean isCount =
        interval instanceof BigDecimal number && number.signum() >= 0 && number.scale() <= 0;
    if (options.has("reapInterval") && !isCount && !interval.equals("never")) {
      throw new BadInput("invalid reapInterval value");
    }
  }

  private Object create(Bundlecap bundlecap, ServiceCall call, @Nullable VatId owner) {
    Options options = new Options(call, 1, CREATE_OPTIONS);
    VatState parent = owner == null ? null : core.state().vat(owner);
    VatInfo info = describe(bundlecap, options, parent);
    boolean keepsHistory = options.get("keepsHistory", Boolean.class, true);
    // An exempt vat that lends its service out does not make the borrower's children free.
    String payer =
        parent == null ? call.party() : requireNonNullElse(parent.payer.get(), call.party());
    Births births = new Births(core);
    births.requireFunds(payer);
    Families families = new Families(core);
    if (parent != null) {
      families.requireRoom(parent);
    }
    VatId child =
        births.create(info, options.get("vatParameters"), keepsHistory, call.result(), payer);
    if (parent != null) {
      families.adopt(parent, child);
    }
    return Service.LATER;
  }

  private VatInfo describe(Bundlecap bundlecap, Options options, @Nullable VatState parent) {
    String name = options.get("name", String.class, "dynamic");
    boolean critical = subject(options, "critical", Capabilities.CRITICAL_VAT_KEY) != null;
    if (!VAT_NAME.matcher(name).matches()) {
      throw options.invalid("name");
    } else if (critical && parent != null) {
      throw options.invalid("critical");
    } else if (options.get("enableSetup", Boolean.class, false)) {
      throw new BadInput("every JavaScript vat runs on liveslots, so enableSetup is refused");
    } else if (options.get("enablePipelining", Boolean.class, false)) {
      throw new BadInput(
          "messages to a promise wait in the kernel, so enablePipelining is refused");
    }
    String meter = subject(options, "meter", Capabilities.METER);
    return new VatInfo(
        // So that no child's events or console lines can pass for another vat's.
        parent == null ? name : parent.info.require().name() + "." + name,
        false,
        false,
        program(bundlecap, options),
        0,
        critical,
        options.get("survivesFaults", Boolean.class, false),
        meter == null ? null : Long.valueOf(meter));
  }

  private Object upgrade(VatState vat, Bundlecap bundlecap, ServiceCall call, int optionsIndex) {
    Options options = new Options(call, optionsIndex, UPGRADE_OPTIONS);
    Program program = program(bundlecap, options);
    Delivery upgrade =
        new Delivery.Upgrade(
            program,
            CapData.of(options.get("vatParameters")),
            options.get("upgradeMessage", String.class, "vat upgraded"));
    new Births(core).upgrade(vat, program, upgrade, call.result(), false);
    return Service.LATER;
  }

  private Program program(Bundlecap bundlecap, Options options) {
    JavaScriptVersions versions = core.state().javaScriptVersions.require();
    String version = options.get("workerVersion", String.class, versions.preferred());
    if (!versions.allowed().contains(version)) {
      throw options.invalid("workerVersion");
    }
    return Bundles.program(bundlecap, version);
  }

  private VatState running(VatId id, ServiceCall call) {
    VatState vat = core.state().vat(id);
    if (!vat.isAlive() || (vat.exiting.get() != null && !call.method().equals("done"))) {
      throw new BadInput(
          "vatAdminService rejecting attempt to perform "
              + Excerpt.quote(call.method())
              + "() on non-running vat \""
              + id
              + "\"");
    }
    return vat;
  }

  private Bundlecap bundlecap(ServiceCall call) {
    if (call.arg(0) instanceof Passable.Reference reference
        && reference.slot() instanceof Bundlecap bundlecap) {
      return bundlecap;
    }
    return Capabilities.BUNDLE
        .subjectOf(call.arg(0))
        .map(new Bundles(core)::byId)
        .orElseThrow(() -> new BadInput(call.method() + "() requires a bundlecap"));
  }

  private static @Nullable String subject(Options options, String name, Capabilities kind) {
    Object value = options.get(name);
    if (Passable.isNullish(value) || value.equals(false)) {
      return null;
    }
    return kind.subjectOf(value).orElseThrow(() -> options.invalid(name));
  }
}
