package org.vatchain.kernel.rules;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Excerpt;
import org.vatchain.cdp.text.Text;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.Report;
import org.vatchain.kernel.state.KernelState;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.worker.passable.Passable;
import org.vatchain.worker.protocol.Kref.Bundlecap;
import org.vatchain.worker.protocol.Kref.PromiseRef;
import org.vatchain.worker.protocol.Program;

/** Installed code. An id does not fix a bundle's bytes, so the first install of an id wins. */
public record Bundles(Core core) {
  private static final Pattern ID = Pattern.compile("b1-[0-9a-f]{128}");

  private static final long BYTES_MAX = 8L << 30;

  /** More than a rollback, or a vat that moves to another worker, can go back. */
  private static final long DELETION_DELAY_BLOCKS = 20;

  /**
   * A bundlecap for a vat. Vats never let go of one, so a bundle that they can read stays for good.
   *
   * @param readable if not, it only names the bundle to vatAdmin, and does not keep it installed
   */
  public Passable.Reference lend(Bundlecap bundlecap, boolean readable) {
    if (!readable) {
      return Capabilities.BUNDLE.of(bundlecap.id());
    }
    core.state().lentBundles.put(bundlecap.id(), true);
    return Passable.Reference.to(bundlecap, "device node");
  }

  public static Program program(Bundlecap bundlecap, String workerVersion) {
    return new Program(workerVersion, bundlecap.id(), bundlecap.content());
  }

  @CanIgnoreReturnValue
  public Bundlecap install(Bundle bundle) {
    KernelState state = core.state();
    if (state.bundles.get(bundle.id()) == null) {
      core.ledger().charge(bundle.json().size());
      Hash content = Hash.of(bundle.json().array());
      if (state.doomedBundles.remove(content) == null) {
        if (state.bundleBytes.get() + bundle.json().size() > BYTES_MAX) {
          throw new BadInput("the chain holds at most " + BYTES_MAX + " bytes of bundles");
        }
        state.bundleBytes.add(bundle.json().size());
        state.putBundleContent(content, bundle.json());
      }
      state.bundles.put(bundle.id(), content);
      core.ledger().report(new Report.BundleInstalled(bundle.id()));
      state.awaitedBundles.remove(bundle.id());
      state.bundleWaiters(bundle.id()).drain(waiter -> answer(waiter, bundle.id()));
    }
    return byId(bundle.id());
  }

  public Bundlecap byId(String id) {
    Hash content = core.state().bundles.get(id);
    if (content == null) {
      throw new BadInput("bundleID not yet installed: " + Text.shorten(id, 140));
    }
    return new Bundlecap(id, content);
  }

  public Bundlecap byName(String name) {
    String id = core.state().bundleIdsByName.get(name);
    if (id == null) {
      throw new BadInput("no bundle is named " + Excerpt.quote(name));
    }
    return byId(id);
  }

  /** Fulfils {@code result} with the bundlecap, now or when the bundle is installed. */
  public void await(String id, boolean readable, @Nullable PromiseRef result) {
    if (!ID.matcher(id).matches()) {
      throw new BadInput("a bundle id is b1- and 128 hexadecimal digits");
    }
    if (core.state().bundles.get(id) != null) {
      core.promises().fulfill(result, lend(byId(id), readable));
    } else if (result != null) {
      core.references().retain(result);
      core.state().bundleWaiters(id).add(result);
      core.state().awaitedBundles.put(id, true);
      if (!readable) {
        core.state().borrowers.put(result, true);
      }
    }
  }

  /**
   * A running vat has its code in its heap, so only one that is about to start needs the bundle.
   */
  void uninstall(String id, long height) {
    KernelState state = core.state();
    Hash content = byId(id).content();
    if (state.lentBundles.get(id) != null) {
      throw new BadInput("the bundle must stay, since vats may hold it or ask for it by name");
    } else if (state.startingFrom.get(content) != null) {
      throw new BadInput("a vat is about to start from the bundle");
    }
    state.bundles.remove(id);
    state.doomedBundles.put(content, height + DELETION_DELAY_BLOCKS);
    core.ledger().report(new Report.BundleUninstalled(id));
  }

  void deleteDue(long height) {
    KernelState state = core.state();
    for (Hash content : state.doomedBundles.allKeys()) {
      if (state.doomedBundles.require(content) <= height) {
        state.doomedBundles.remove(content);
        state.bundleBytes.add(-state.deleteBundleContent(content));
      }
    }
  }

  Program program(Code code) {
    if (code instanceof Code.Java java) {
      return new Program(Program.JAVA_1, java.name(), null);
    }
    String bundle = ((Code.JavaScript) code).bundle();
    return program(
        ID.matcher(bundle).matches() ? byId(bundle) : byName(bundle),
        core.state().javaScriptVersions.require().preferred());
  }

  private void answer(PromiseRef waiter, String id) {
    boolean readable = core.state().borrowers.remove(waiter) == null;
    core.promises().fulfill(waiter, lend(byId(id), readable));
    core.references().release(waiter);
  }
}
