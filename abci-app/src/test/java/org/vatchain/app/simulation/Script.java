package org.vatchain.app.simulation;

import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;

import com.google.common.base.Suppliers;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.vatchain.app.agoric.Bridged;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.release.Release;
import org.vatchain.app.swingset.Careless;
import org.vatchain.app.swingset.Pace;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.app.testing.Releases;
import org.vatchain.app.testing.TestChain;
import org.vatchain.app.vbank.VbankModule;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.tx.ProposerMessage;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.KernelParams;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.MsgSetPace;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgUpdateParams;
import org.vatchain.proto.v1.MsgUpgrade;
import org.vatchain.proto.v1.UpgradeStyle;
import org.vatchain.worker.bundle.Bundle;
import org.vatchain.xs.bundler.Bundler;

/** A random genesis, and random blocks to follow it. */
final class Script {
  private static final int WANDERERS = 2;
  private static final int HOARDED_CHARS_MAX = 600_000;

  /** An engine costs a hundred times what a Java vat does. */
  private static final int SEEDS_PER_JAVASCRIPT_SEED = 10;

  private static final int SEEDS_PER_HOARDING_SEED = 8;
  private static final int SEEDS_PER_UPGRADING_SEED = 3;
  private static final int SEEDS_PER_BILLING_SEED = 12;
  private static final int SEEDS_PER_STAKED_SEED = 3;

  /** So that a step that passes it takes two turns. */
  private static final long BILLED_DELIVERY_COMPUTRONS_MAX = 40_000_000;

  private static final Supplier<Bundle> JAVASCRIPT_WANDERER =
      Suppliers.memoize(() -> Bundler.bundle(List.of(Path.of("src/test/js/wanderer.js"))).get(0));

  private final Random random;
  private final boolean javaScript;
  private final boolean hoarding;
  private final boolean billing;
  private final long upgradeHeight;
  private final Optional<Stakeholders> stakeholders;
  private long percent = Pace.USUAL_PERCENT;
  private boolean hastens;

  Script(long seed, Random random) {
    this.random = random;
    javaScript = seed % SEEDS_PER_JAVASCRIPT_SEED == 0;
    hoarding = random.nextInt(SEEDS_PER_HOARDING_SEED) == 0;
    upgradeHeight =
        random.nextInt(SEEDS_PER_UPGRADING_SEED) == 0 ? random.nextLong(2, 7) : Long.MAX_VALUE;
    billing = random.nextInt(SEEDS_PER_BILLING_SEED) == 0;
    // The stakers draw from a stream of their own, so the vats' course does not depend on them.
    Random stakers = new Random(new SplittableRandom(~seed).nextLong());
    stakeholders =
        Optional.of(new Stakeholders(stakers))
            .filter(unused -> stakers.nextInt(SEEDS_PER_STAKED_SEED) == 0);
  }

  boolean isStaked() {
    return stakeholders.isPresent();
  }

  boolean hasBills() {
    return billing;
  }

  boolean hasJavaScript() {
    return javaScript;
  }

  /** The release that is to run a block. The first block plans the upgrade. */
  Release releaseAt(long height) {
    return height < upgradeHeight ? Release.CURRENT : Releases.NEXT;
  }

  /** No rollback from that height goes below this one. */
  long rollbackFloor(long height) {
    return height < upgradeHeight ? 1 : upgradeHeight - 1;
  }

  boolean writesCheckpoints() {
    return javaScript || hoarding || billing;
  }

  RequestInitChain genesis() {
    Genesis genesis =
        Genesis.of(AUTHORITY.address())
            .withAccount(AUTHORITY.address(), TestChain.WEALTH)
            .withAccount(ALICE.address(), TestChain.WEALTH)
            .withAccount(TestChain.BOB.address(), TestChain.WEALTH)
            .withParams(params())
            .withVat(vat("wgate", new Code.Java("gate")));
    for (int i = 0; i < WANDERERS; i++) {
      genesis = genesis.withVat(vat("w" + i, new Code.Java("wanderer")));
    }
    if (javaScript) {
      genesis =
          genesis
              .withBundle(
                  "wanderer", Json.parse("a bundle", JAVASCRIPT_WANDERER.get().json().text()))
              .withVat(vat("wjs0", new Code.JavaScript("wanderer")))
              .withVat(vat("wjs1", new Code.JavaScript("wanderer")));
    }
    if (billing) {
      genesis =
          genesis.withBundle("careless", Json.parse("a bundle", Careless.BUNDLE.json().text()));
    }
    if (stakeholders.isPresent()) {
      genesis = stakeholders.get().addTo(genesis);
    }
    return TestChain.initChain(hasWallet() ? Bridged.addTo(genesis) : genesis.withBootstrap("w0"))
        .build();
  }

  /** Each block takes one sequence number of each account, so any may stand at its height. */
  RequestFinalizeBlock block(long height) {
    Message[] calls =
        Stream.generate(this::call).limit(1 + random.nextInt(3)).toArray(Message[]::new);
    RequestFinalizeBlock.Builder block =
        RequestFinalizeBlock.newBuilder()
            .setHeight(height)
            .setTime(Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + height))
            .addTxs(TestChain.sign(ALICE, height - 1, calls))
            .addTxs(TestChain.sign(AUTHORITY, height - 1, administration(height)))
            .addAllTxs(random.nextBoolean() ? List.of(pace(height)) : List.of())
            .addAllTxs(billing ? List.of(new Tenant(random).transaction(height)) : List.of())
            .addAllTxs(hasWallet() ? List.of(walletActions(height)) : List.of());
    stakeholders.ifPresent(stakers -> stakers.addTo(block));
    return block.build();
  }

  /** Bob is a tenant otherwise. */
  private boolean hasWallet() {
    return javaScript && !billing;
  }

  private ByteString walletActions(long height) {
    Message[] actions = new Message[1 + random.nextInt(3)];
    Arrays.setAll(
        actions,
        index ->
            Bridged.spend(
                TestChain.BOB,
                Bridged.grab(TestChain.BOB.address(), random.nextInt(300), "uist"),
                "['work', " + random.nextInt(60) + "]",
                Bridged.store("append", "'published.wallet.log', '" + index + "'"),
                Bridged.give(VbankModule.PROVISION, random.nextInt(300), "uist")));
    return TestChain.sign(TestChain.BOB, height - 1, actions);
  }

  /** Runs of halving or doubling reach both ends of the range. Some others are refused. */
  private ByteString pace(long height) {
    hastens ^= random.nextInt(percent == Pace.USUAL_PERCENT ? 2 : 8) == 0;
    long stepped = hastens ? Math.min(2 * percent, 2000) : Math.max((percent + 1) / 2, 5);
    boolean steps = random.nextInt(4) > 0;
    long proposed = steps ? stepped : percent * random.nextInt(30, 250) / 100;
    if (proposed >= Math.max((percent + 1) / 2, 5) && proposed <= Math.min(2 * percent, 2000)) {
      percent = proposed;
    }
    return ProposerMessage.encode(
        MsgSetPace.newBuilder().setHeight(height).setPercent(proposed).build());
  }

  private Message call() {
    boolean hoards = hoarding && random.nextBoolean();
    String args =
        "[%s, %s]"
            .formatted(random.nextInt(1_000_000), hoards ? random.nextInt(HOARDED_CHARS_MAX) : 4);
    return TestChain.call(ALICE, hoards ? "hoard" : "wander", args)
        .setVat("wgate")
        .addAllFunds(Coins.parse("1uist").toProto())
        .build();
  }

  private Message administration(long height) {
    if (height == 1) {
      return Releases.plan(Releases.NEXT.planName(), upgradeHeight);
    }
    String sender = AUTHORITY.address().toString();
    String wanderer = "w" + random.nextInt(WANDERERS);
    String code = random.nextInt(4) == 0 ? "stillborn" : "wanderer";
    MsgUpgrade.Builder upgrade =
        MsgUpgrade.newBuilder().setSender(sender).setVat(wanderer).setJava(code);
    MsgTerminate.Builder terminate = MsgTerminate.newBuilder().setSender(sender);
    return switch (random.nextInt(24)) {
      case 0 -> terminate.setVat(wanderer).build();
      case 1, 2 -> terminate.setVat("extra" + height % 2).build();
      case 3, 4 ->
          MsgDeploy.newBuilder()
              .setSender(sender)
              .setName("extra" + height % 2)
              .setJava(code)
              .build();
      case 5, 6 -> upgrade.build();
      case 7 -> upgrade.setStyle(UpgradeStyle.UPGRADE_STYLE_REPLAY).build();
      case 8 ->
          MsgUpdateParams.newBuilder().setAuthority(sender).setParams(params().toProto()).build();
      default -> TestChain.send(AUTHORITY, ALICE.address(), 1 + random.nextInt(200) + "uist");
    };
  }

  /** Budgets so small that blocks end with work in the windows, and in the middle of an output. */
  private SwingsetParams params() {
    long scale = billing ? 150 : writesCheckpoints() ? 20 : 1;
    KernelParams kernel =
        new KernelParams(
            scale * random.nextLong(10_000, 150_000),
            scale * random.nextLong(1, 50_000),
            1 + random.nextInt(4),
            1 + random.nextInt(8),
            billing ? BILLED_DELIVERY_COMPUTRONS_MAX : KernelParams.DEFAULT.deliveryComputronsMax(),
            5 + random.nextInt(100),
            100);
    SwingsetParams usual = SwingsetParams.DEFAULT;
    return new SwingsetParams(
        kernel,
        usual.actionGas(),
        usual.actionFee(),
        true,
        List.of(),
        1 + random.nextInt(10),
        new SwingsetParams.Rates(usual.rates().actionComputrons(), random.nextInt(600_000)),
        1 + random.nextInt(3));
  }

  private static VatSpec vat(String name, Code code) {
    return new VatSpec(name, code, "{}", name.equals("wgate"), false, true);
  }
}
