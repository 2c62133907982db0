package org.vatchain.modules.gov;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import java.util.List;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockResult;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.Permission;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.modules.authority.Authority;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.distribution.CommunityPool;
import org.vatchain.modules.staking.Electorate;
import org.vatchain.proto.gov.GenesisState;

/**
 * Proposals. Those that pass run in the name of gov's account, which may be the chain's authority.
 * It comes before the modules that collect what their messages post.
 */
public final class GovModule implements AppModule {
  static final String NAME = "gov";

  public static final Address ACCOUNT = Authority.GOV;

  private final Authority authority;
  private final Proposing proposing;

  /** Besides {@code contents}, it takes the SDK's {@code TextProposal}. */
  public GovModule(
      Bank bank,
      Authority authority,
      Electorate electorate,
      CommunityPool communityPool,
      List<LegacyContent<?>> contents) {
    this.authority = authority;
    proposing =
        new Proposing(
            electorate,
            new Deposits(bank, communityPool),
            ImmutableList.<LegacyContent<?>>builder()
                .add(LegacyContent.TEXT)
                .addAll(contents)
                .build());
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<StoreKey> stores() {
    return List.of(Proposals.STORE);
  }

  @Override
  public List<String> genesisKeys() {
    return List.of(NAME);
  }

  @Override
  public void register(Registry registry) {
    GovErrors.addTo(registry);
    registry.payableAccount(NAME, Permission.BURNER);
    GovMessages messages = new GovMessages(authority, proposing);
    messages.addTo(registry);
    new LegacyMessages(messages).addTo(registry);
    new GovQueries(proposing.electorate()).addTo(registry.queries());
  }

  @Override
  public void initGenesis(Context context, GenesisInput genesis) {
    GovGenesis loader = new GovGenesis(proposing);
    genesis.load(
        context, NAME, GenesisState.getDefaultInstance(), given -> loader.load(context, given));
    GovParams.STORED.load(context, genesis.appState(), NAME);
  }

  @Override
  public void migrate(Context context, long fromVersion) {
    GovParams.STORED.storeIfAbsent(context.state());
  }

  @Override
  public void export(Context context, ObjectNode appState) {
    appState.set(NAME, context.json().write(GovGenesis.save(context.state())));
  }

  @Override
  public void endBlock(Context context, BlockResult result) {
    new Closing(proposing.electorate(), proposing.deposits()).closeDue(context);
  }
}
