package org.vatchain.app.simulation;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.staking.Staker;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.genutil.Gentx;
import org.vatchain.proto.abci.RequestFinalizeBlock;

/** Three validators that trade stake, miss blocks and sign twice. They see no result. */
record Stakeholders(Random random) {
  private static final ImmutableList<Staker> ALL =
      ImmutableList.of(Staker.named("first"), Staker.named("second"), Staker.named("third"));
  private static final int FIRST_ACCOUNT_NUMBER = 3;
  private static final long POWER = 10;

  /** With periods so short that a chain of a few blocks sees them end. */
  Genesis addTo(Genesis genesis) {
    List<Gentx> gentxs = new ArrayList<>();
    for (Staker staker : ALL) {
      genesis = genesis.withAccount(staker.key().address(), TestChain.WEALTH);
      gentxs.add(staker.gentx(gentxs.size(), POWER * 1_000_000, "0.07"));
    }
    genesis = StakedGenesis.withParams(genesis, "staking", "{\"unbonding_time\": \"3s\"}");
    genesis =
        StakedGenesis.withParams(
            genesis,
            "slashing",
            "{\"signed_blocks_window\": 2, \"downtime_jail_duration\": \"1s\"}");
    return StakedGenesis.withGentxs(genesis, gentxs);
  }

  /** Each takes one sequence number, as its gentx did. */
  void addTo(RequestFinalizeBlock.Builder block) {
    for (int i = 0; i < ALL.size(); i++) {
      Staker staker = ALL.get(i);
      block.addTxs(
          new TxSigner(staker.key(), TestChain.CHAIN_ID, FIRST_ACCOUNT_NUMBER + i)
              .sign(
                  TxSigner.body(List.of(message(staker)), ""),
                  block.getHeight(),
                  TxSigner.fee(TestChain.GAS, TestChain.FEE)));
      ConsensusKey key = Staker.consensusKey(i);
      block.getDecidedLastCommitBuilder().addVotes(Staker.vote(key, POWER, random.nextInt(3) > 0));
      if (random.nextInt(20) == 0) {
        block.addMisbehavior(
            Staker.doubleSign(key, POWER, Math.max(1, block.getHeight() - 2), block.getTime()));
      }
    }
  }

  private Message message(Staker staker) {
    String own = staker.operator();
    String other = ALL.get(random.nextInt(ALL.size())).operator();
    long tokens = random.nextLong(1, 4_000_000);
    return switch (random.nextInt(9)) {
      case 0, 1 -> staker.delegate(other, tokens);
      case 2 -> staker.undelegate(other, tokens);
      case 3 -> staker.undelegate(own, random.nextBoolean() ? tokens : POWER * 1_000_000);
      case 4, 5 -> staker.redelegate(own, other, tokens);
      case 6 -> staker.withdraw(other);
      case 7 -> staker.withdrawCommission();
      default -> staker.unjail();
    };
  }
}
