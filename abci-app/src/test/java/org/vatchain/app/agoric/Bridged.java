package org.vatchain.app.agoric;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.TestChain;
import org.vatchain.app.vbank.VbankModule;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.proto.swingset.MsgCoreEval;
import org.vatchain.proto.swingset.MsgWalletSpendAction;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** A genesis whose bridge goes to {@code bridged.js}, and the steps that this takes. */
public final class Bridged {
  private static final Supplier<Bundle> BUNDLE =
      Suppliers.memoize(() -> Bundler.bundle(List.of(Path.of("src/test/js/bridged.js"))).get(0));

  private Bridged() {}

  /** Each of {@code evals} is one step. */
  public static Genesis addTo(Genesis genesis, String... evals) {
    ObjectNode own = Json.object();
    ArrayNode list = own.putArray(AgoricModule.CORE_EVALS_KEY);
    Stream.of(evals).forEach(step -> list.add(CoreEvals.toJson("true", steps(step))));
    return genesis
        .withAccount(VbankModule.PROVISION, Coins.parse("250000uist"))
        .withBundle("bridged", Json.parse("a bundle", BUNDLE.get().json().text()))
        .withVat(new VatSpec("bootstrap", new Code.JavaScript("bridged"), "{}", false, true, true))
        .withBootstrap("bootstrap")
        .withOther(AgoricModule.GENESIS_KEY, own);
  }

  public static MsgWalletSpendAction spend(PrivateKey owner, String... steps) {
    ObjectNode capData = Json.object().put("body", steps(steps));
    capData.putArray("slots");
    return MsgWalletSpendAction.newBuilder()
        .setOwner(owner.address().toByteString())
        .setSpendAction(capData.toString())
        .build();
  }

  public static MsgCoreEval eval(String... steps) {
    return MsgCoreEval.newBuilder()
        .setAuthority(TestChain.AUTHORITY.address().toString())
        .setJsonPermits("true")
        .setJsCode(steps(steps))
        .build();
  }

  public static String grab(Address sender, Object amount, String denom) {
    return bank("GRAB', 'sender", sender, amount, denom);
  }

  public static String give(Address recipient, Object amount, String denom) {
    return bank("GIVE', 'recipient", recipient, amount, denom);
  }

  public static String store(String method, String entry) {
    return "['storage', {'method': '%s', 'args': [[%s]]}]".formatted(method, entry);
  }

  private static String bank(String typeAndField, Address address, Object amount, String denom) {
    return "['bank', {'type': 'VBANK_%s': '%s', 'amount': '%s', 'denom': '%s'}]"
        .formatted(typeAndField, address, amount, denom);
  }

  /** Single quotes stand for double ones. */
  private static String steps(String... steps) {
    return List.of(steps).toString().replace('\'', '"');
  }
}
