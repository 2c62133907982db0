package org.vatchain.app.release;

import java.util.List;
import java.util.function.Function;
import org.vatchain.app.agoric.AgoricModule;
import org.vatchain.app.agoric.CoreEvals;
import org.vatchain.app.ibc.VatHooks;
import org.vatchain.app.swingset.CallAuthorizer;
import org.vatchain.app.swingset.ForeignCalls;
import org.vatchain.app.swingset.KernelPort;
import org.vatchain.app.swingset.SwingsetModule;
import org.vatchain.app.vbank.VbankModule;
import org.vatchain.app.vstorage.VstorageModule;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.ModuleSet;
import org.vatchain.cosmos.store.Stores;
import org.vatchain.modules.auth.AuthModule;
import org.vatchain.modules.authority.AuthorityModule;
import org.vatchain.modules.authz.AuthzModule;
import org.vatchain.modules.bank.BankModule;
import org.vatchain.modules.distribution.DistributionModule;
import org.vatchain.modules.evidence.EvidenceModule;
import org.vatchain.modules.feegrant.FeeAllowances;
import org.vatchain.modules.feegrant.FeegrantModule;
import org.vatchain.modules.genutil.GenutilModule;
import org.vatchain.modules.gov.GovModule;
import org.vatchain.modules.ibc.IbcModule;
import org.vatchain.modules.ibc.IbcPort;
import org.vatchain.modules.mint.MintModule;
import org.vatchain.modules.slashing.SlashingModule;
import org.vatchain.modules.staking.StakingModule;
import org.vatchain.modules.transfer.TransferModule;
import org.vatchain.modules.transfer.TransferPort;
import org.vatchain.modules.upgrade.UpgradeModule;

/**
 * The rules that one release of vatd runs. It holds no earlier rules, only their migrations.
 *
 * @param modules in the order in which each phase visits them
 */
public record Release(String name, long appVersion, List<Function<Keepers, AppModule>> modules) {
  public static final Release CURRENT =
      new Release(
          Version.RELEASE,
          Version.APP,
          List.of(
              app -> new UpgradeModule(app.authority(), app.self()),
              app -> new AuthModule(app.accounts(), app.signatures()),
              app -> new BankModule(app.bank(), app.accounts(), new FeeAllowances()),
              app -> new FeegrantModule(app.accounts()),
              app -> new AuthzModule(app.accounts(), List.of(new CallAuthorizer())),
              app -> new MintModule(app.bank(), app.staking(), app.authority()),
              app -> new DistributionModule(app.distribution(), app.authority(), app.roster()),
              app -> new SlashingModule(app.staking(), app.authority()),
              app -> new EvidenceModule(app.staking()),
              app ->
                  new GovModule(
                      app.bank(),
                      app.authority(),
                      app.staking(),
                      app.distribution(),
                      List.of(CoreEvals.PROPOSAL)),
              app -> new StakingModule(app.staking(), app.authority(), app.roster()),
              app -> new AuthorityModule(app.authority(), app.accounts(), app.genesisNames()),
              app -> new IbcModule(app.authority(), List.of(transferPort(app))),
              app -> new TransferModule(app.bank(), app.authority()),
              app -> new VstorageModule(),
              app -> new VbankModule(app.bank(), app.bridge()),
              app -> new AgoricModule(app.bank(), app.authority(), app.bridge()),
              app -> new SwingsetModule(app.bank(), app.authority(), app.bridge(), app.kernel()),
              app -> new GenutilModule(app.staking())));

  /** The name of the plan that takes a chain to this release. */
  public String planName() {
    return "v" + name;
  }

  public ModuleSet assemble(Keepers keepers) {
    return new ModuleSet(
        appVersion, modules.stream().map(module -> module.apply(keepers)).toList());
  }

  /** The modules, for reading their stores and messages. They can run no block. */
  public ModuleSet describe() {
    return assemble(
        Keepers.of(new UpgradeModule.Self(planName(), List.of()), KernelPort.NONE, key -> ""));
  }

  public Stores stores() {
    return describe().stores();
  }

  private static IbcPort transferPort(Keepers app) {
    return new TransferPort(app.bank(), new VatHooks(new ForeignCalls(app.bank())));
  }
}
