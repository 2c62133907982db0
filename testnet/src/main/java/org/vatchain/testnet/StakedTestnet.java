package org.vatchain.testnet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.release.Release;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.TxRules;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.genutil.Gentx;
import org.vatchain.modules.gov.GovModule;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.staking.CommissionRates;
import org.vatchain.proto.staking.Description;
import org.vatchain.proto.staking.MsgCreateValidator;

/** What makes a testnet a staked one, with periods short enough to sit through. */
final class StakedTestnet {
  /** So little that any of the accounts can outvote the validators. */
  private static final BigInteger SELF_BOND = BigInteger.valueOf(100_000_000);

  private static final String SLASHING =
      "{\"signed_blocks_window\": 100, \"downtime_jail_duration\": \"10s\"}";
  private static final String GOV =
      "{\"voting_period\": \"20s\", \"expedited_voting_period\": \"10s\"}";

  private StakedTestnet() {}

  /**
   * Gov is the authority, and the account that would have been may still deploy.
   *
   * @param operators the key of the account that has each node's name
   */
  static GenesisDocument from(GenesisDocument genesis, Function<String, PrivateKey> operators) {
    Genesis state = genesis.appState();
    ObjectNode deployers = Json.object();
    deployers.putArray("deployers").add(state.authority().toString());
    state = state.withParams(state.params().with(deployers)).withAuthority(GovModule.ACCOUNT);
    state =
        StakedGenesis.withParams(StakedGenesis.withParams(state, "slashing", SLASHING), "gov", GOV);
    Coin stake = Coins.coin(state.naming().denom(), SELF_BOND);
    TxRules rules = Release.CURRENT.describe().txRules();
    List<Gentx> gentxs = new ArrayList<>();
    for (GenesisDocument.Validator node : genesis.validators()) {
      PrivateKey operator = operators.apply(node.name());
      gentxs.add(
          Gentx.sign(rules, operator, genesis.chainId(), offer(node, operator.address(), stake)));
    }
    return genesis.withAppState(state).withGentxs(gentxs);
  }

  private static MsgCreateValidator offer(
      GenesisDocument.Validator node, Address operator, Coin stake) {
    String tenth = Dec.parse("0.1").toWire();
    return MsgCreateValidator.newBuilder()
        .setValidatorAddress(operator.toString(Candidate.KIND))
        .setPubkey(new ConsensusKey(node.key().publicKey()).toAny())
        .setValue(stake)
        .setDescription(Description.newBuilder().setMoniker(node.name()))
        .setCommission(
            CommissionRates.newBuilder()
                .setRate(tenth)
                .setMaxRate(Dec.ONE.toWire())
                .setMaxChangeRate(tenth))
        .setMinSelfDelegation("1")
        .build();
  }
}
