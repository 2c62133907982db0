package org.vatchain.app.simulation;

import com.google.common.collect.ImmutableList;
import com.google.protobuf.Any;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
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
import org.vatchain.proto.authz.GenericAuthorization;
import org.vatchain.proto.authz.MsgExec;
import org.vatchain.proto.authz.MsgGrant;
import org.vatchain.proto.feegrant.BasicAllowance;
import org.vatchain.proto.feegrant.MsgGrantAllowance;
import org.vatchain.proto.gov.MsgSubmitProposal;
import org.vatchain.proto.gov.MsgVote;
import org.vatchain.proto.staking.MsgDelegate;

/**
 * Three validators that trade stake, miss blocks, sign twice, vote and grant rights. They see no
 * result.
 */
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
    genesis =
        StakedGenesis.withParams(
            genesis, "gov", "{\"voting_period\": \"2s\", \"expedited_voting_period\": \"1s\"}");
    return StakedGenesis.withGentxs(genesis, gentxs);
  }

  /** Each takes one sequence number, as its gentx did. */
  void addTo(RequestFinalizeBlock.Builder block) {
    for (int i = 0; i < ALL.size(); i++) {
      Staker staker = ALL.get(i);
      block.addTxs(
          new TxSigner(staker.key(), TestChain.CHAIN_ID, FIRST_ACCOUNT_NUMBER + i)
              .sign(
                  TxSigner.body(
                      random.nextInt(3) == 0
                          ? civic(i, block.getHeight())
                          : List.of(message(staker)),
                      ""),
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

  /** Each grants to the next, for a few blocks. */
  private List<Message> civic(int index, long height) {
    Staker staker = ALL.get(index);
    Staker next = ALL.get((index + 1) % ALL.size());
    Staker previous = ALL.get((index + ALL.size() - 1) % ALL.size());
    Timestamp end =
        Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + height + random.nextInt(1, 9));
    MsgDelegate delegation = previous.delegate(staker.operator(), random.nextLong(1, 4_000_000));
    return switch (random.nextInt(4)) {
      case 0 -> List.of(grant(staker, next, end), allowance(staker, next, end));
      case 1 ->
          List.of(
              MsgExec.newBuilder()
                  .setGrantee(staker.address())
                  .addMsgs(Any.pack(delegation, "/"))
                  .build());
      case 2 -> List.of(proposal(staker));
      default ->
          List.of(
              MsgVote.newBuilder()
                  .setVoter(staker.address())
                  .setProposalId(1)
                  .setOptionValue(random.nextInt(1, 5))
                  .build());
    };
  }

  private static MsgGrant grant(Staker granter, Staker grantee, Timestamp end) {
    var right =
        GenericAuthorization.newBuilder().setMsg("/" + MsgDelegate.getDescriptor().getFullName());
    MsgGrant.Builder grant =
        MsgGrant.newBuilder().setGranter(granter.address()).setGrantee(grantee.address());
    grant.getGrantBuilder().setAuthorization(Any.pack(right.build(), "/")).setExpiration(end);
    return grant.build();
  }

  private static MsgGrantAllowance allowance(Staker granter, Staker grantee, Timestamp end) {
    return MsgGrantAllowance.newBuilder()
        .setGranter(granter.address())
        .setGrantee(grantee.address())
        .setAllowance(Any.pack(BasicAllowance.newBuilder().setExpiration(end).build(), "/"))
        .build();
  }

  private static MsgSubmitProposal proposal(Staker proposer) {
    return MsgSubmitProposal.newBuilder()
        .setProposer(proposer.address())
        .setTitle("A question")
        .setSummary("Yes?")
        .setMetadata("none")
        .addInitialDeposit(proposer.coin(10_000_000))
        .build();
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
