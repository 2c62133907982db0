package org.vatchain.app.staking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.Dec;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.abci.Misbehavior;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.distribution.MsgDepositValidatorRewardsPool;
import org.vatchain.proto.distribution.MsgSetWithdrawAddress;
import org.vatchain.proto.staking.Delegation;
import org.vatchain.proto.staking.DelegationResponse;
import org.vatchain.proto.staking.MsgCreateValidator;
import org.vatchain.proto.staking.MsgDelegate;
import org.vatchain.proto.staking.MsgEditValidator;
import org.vatchain.proto.staking.QueryDelegatorRequest;
import org.vatchain.proto.staking.QueryGrpc;
import org.vatchain.proto.staking.QueryValidatorsRequest;
import org.vatchain.proto.staking.UnbondingDelegation;
import org.vatchain.proto.staking.UnbondingDelegationEntry;
import org.vatchain.proto.staking.Validator;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.TxBody;

/**
 * Random blocks for a staked chain: transactions, good and bad, votes, absences, evidence and jumps
 * in time. It looks at the chain to choose them, and avoids only what halts the SDK, and a new
 * validator with a tombstoned key, which the SDK allows.
 */
final class StakingWorkload {
  private static final int STAKERS = 16;
  private static final int FIRST_VALIDATORS = 5;
  private static final long MILLION = 1_000_000;
  private static final long GAS = 20_000_000;
  private static final int EVIDENCE_BLOCKS_MAX = 12;

  final List<Staker> stakers =
      IntStream.range(0, STAKERS)
          .mapToObj(i -> new Staker(TestChain.key("staker" + i), "stake"))
          .toList();

  private final Random random;
  private final AbciClient chain;
  private final ProposalWorkload proposals;
  private final long[] sequences = new long[STAKERS];
  private final Map<ConsensusKey, Long> awayUntil = new HashMap<>();
  private final Set<ConsensusKey> accused = new HashSet<>();
  private final List<Timestamp> times = new ArrayList<>();
  private long millis = TestChain.GENESIS_SECONDS * 1000;
  private int keys = FIRST_VALIDATORS;
  private List<Validator> validators = List.of();

  StakingWorkload(long seed, AbciClient chain) {
    this.random = new Random(seed);
    this.chain = chain;
    proposals = new ProposalWorkload(random, chain);
    Arrays.fill(sequences, 0, FIRST_VALIDATORS, 1);
  }

  Genesis genesis() {
    Genesis genesis =
        Genesis.of(Address.ofModule("gov"))
            .withOther("bech32_prefix", TextNode.valueOf(Address.prefix()))
            .withOther("denom", TextNode.valueOf("stake"));
    for (Staker staker : stakers) {
      genesis =
          genesis.withAccount(
              staker.key().address(), Coins.parse("900000000000stake,900000000000uist"));
    }
    for (Map.Entry<String, JsonNode> module :
        Json.parse("params", ProposalWorkload.FIRST_PARAMS).properties()) {
      genesis = StakedGenesis.withParams(genesis, module.getKey(), module.getValue().toString());
    }
    return StakedGenesis.withGentxs(
        genesis,
        IntStream.range(0, FIRST_VALIDATORS)
            .mapToObj(
                i ->
                    stakers
                        .get(i)
                        .gentx(i, (i == 0 ? 900 : 20 + 7 * i) * MILLION + i, "0.0" + (5 + i)))
            .toList());
  }

  RequestFinalizeBlock block(long height, VotingSets sets) {
    millis += random.nextInt(1, 3000) + (mayJump(height, sets) ? jump() : 0);
    times.add(Timestamps.fromMillis(millis));
    RequestFinalizeBlock.Builder block =
        RequestFinalizeBlock.newBuilder()
            .setHeight(height)
            .setTime(Iterables.getLast(times))
            .setProposerAddress(Staker.consensusKey(0).address().toByteString())
            .setDecidedLastCommit(sets.lastCommit(height, key -> isPresent(key, height)));
    if (height > 1) {
      validators =
          chain
              .query(
                  QueryGrpc.getValidatorsMethod(), QueryValidatorsRequest.getDefaultInstance(), 0)
              .getValidatorsList();
      for (int left = random.nextInt(5); left > 0; left--) {
        block.addTxs(transaction(random.nextInt(STAKERS)));
      }
      if (random.nextInt(60) == 0) {
        evidence(height, sets).ifPresent(block::addMisbehavior);
      }
    }
    return block.build();
  }

  /** The SDK halts on the vote of a validator that has finished unbonding. */
  private static boolean mayJump(long height, VotingSets sets) {
    return height > 1
        && sets.at(height + 1)
            .keySet()
            .containsAll(Sets.union(sets.at(height).keySet(), sets.at(height - 1).keySet()));
  }

  private long jump() {
    int dice = random.nextInt(200);
    return dice == 0 ? random.nextLong(200_000_000) : dice < 4 ? random.nextLong(100_000) : 0;
  }

  /** The first validator is faultless and keeps its stake, as the SDK halts when none is left. */
  private boolean isPresent(ConsensusKey key, long height) {
    if (key.equals(Staker.consensusKey(0))) {
      return true;
    } else if (random.nextInt(150) == 0) {
      awayUntil.put(key, height + random.nextInt(25));
    }
    return awayUntil.getOrDefault(key, 0L) < height && random.nextInt(12) > 0;
  }

  private Optional<Misbehavior> evidence(long height, VotingSets sets) {
    long then = Math.max(1, height - 1 - random.nextInt(EVIDENCE_BLOCKS_MAX));
    Map.Entry<Bytes, Long> culprit = any(List.copyOf(sets.at(then).entrySet()));
    ConsensusKey key = new ConsensusKey(culprit.getKey());
    if (!isInUse(key) || key.equals(Staker.consensusKey(0))) {
      return Optional.empty();
    }
    accused.add(key);
    return Optional.of(Staker.doubleSign(key, culprit.getValue(), then, times.get((int) then - 1)));
  }

  private boolean isInUse(ConsensusKey key) {
    return validators.stream().anyMatch(each -> each.getConsensusPubkey().equals(key.toAny()));
  }

  private ByteString transaction(int index) {
    Staker staker = stakers.get(index);
    List<Message> messages =
        Stream.generate(() -> message(staker)).limit(random.nextInt(8) == 0 ? 2 : 1).toList();
    Coins fee =
        Coins.of(
            random.nextInt(4) == 0 ? "uist" : "stake",
            BigInteger.valueOf(random.nextInt(1, 50_000)));
    TxBody body = TxSigner.body(messages, "");
    // wasmd takes an amino signature only if its document is the same, byte for byte.
    SignMode mode =
        random.nextInt(3) == 0 ? SignMode.SIGN_MODE_LEGACY_AMINO_JSON : SignMode.SIGN_MODE_DIRECT;
    return TxDraft.unsigned(
            TestChain.RULES,
            body,
            Fee.newBuilder().setGasLimit(GAS).addAllAmount(fee.toProto()).build())
        .signedBy(
            staker.key(), mode, new TxDraft.Signing(TestChain.CHAIN_ID, index, sequences[index]++))
        .encoded();
  }

  private Message message(Staker staker) {
    return switch (random.nextInt(32)) {
      case 0, 1 -> create(staker);
      case 2 -> edit(staker);
      case 3, 4, 5, 6 -> delegate(staker);
      case 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 -> leave(staker);
      case 17, 18 -> cancel(staker);
      case 19, 20 -> staker.withdraw(delegation(staker).getDelegation().getValidatorAddress());
      case 21 -> staker.withdrawCommission();
      case 22, 23 -> staker.unjail();
      case 24 -> random.nextBoolean() ? setWithdrawAddress(staker) : deposit(staker);
      default -> proposals.message(staker);
    };
  }

  private Message create(Staker staker) {
    ConsensusKey key =
        Staker.consensusKey(random.nextInt(10) == 0 ? 1 + random.nextInt(keys) : keys++);
    if (accused.contains(key) && !isInUse(key)) {
      key = Staker.consensusKey(keys++);
    }
    MsgCreateValidator.Builder message = staker.create(key, amount(), fraction(0.65)).toBuilder();
    switch (random.nextInt(20)) {
      case 0 -> message.setPubkey(staker.key().publicKey().toAny());
      case 1 -> message.getCommissionBuilder().setMaxRate(Dec.parse(fraction(1.5)).toWire());
      case 2 -> message.getDescriptionBuilder().setMoniker("é".repeat(random.nextInt(34, 38)));
      case 3 -> message.getValueBuilder().setDenom("uist");
      case 4, 5, 6, 7 -> message.setMinSelfDelegation(Long.toString(amount() / 2));
      default -> message.getDescriptionBuilder().setDetails("<b>&").setWebsite("example.org");
    }
    return message.build();
  }

  private Message edit(Staker staker) {
    MsgEditValidator.Builder message =
        MsgEditValidator.newBuilder().setValidatorAddress(staker.operator());
    message
        .getDescriptionBuilder()
        .setMoniker("[do-not-modify]")
        .setDetails("d".repeat(random.nextInt(300)));
    if (random.nextBoolean()) {
      message.setCommissionRate(Dec.parse(fraction(0.7)).toWire());
    }
    if (random.nextInt(4) == 0) {
      message.setMinSelfDelegation(Long.toString(amount()));
    }
    return message.build();
  }

  private Message delegate(Staker staker) {
    MsgDelegate message =
        staker.delegate(validator(), random.nextInt(40) == 0 ? Long.MAX_VALUE : amount());
    return random.nextInt(40) == 0
        ? message.toBuilder().setAmount(Coins.coin("uist", BigInteger.TEN)).build()
        : message;
  }

  /** All of a delegation, a part, or one token too many. */
  private Message leave(Staker staker) {
    DelegationResponse held = delegation(staker);
    String from = held.getDelegation().getValidatorAddress();
    long all = Long.parseLong(held.getBalance().getAmount());
    long tokens =
        switch (random.nextInt(10)) {
          case 0 -> all + 1;
          case 1, 2, 3, 4 -> random.nextLong(all + 1);
          default -> all;
        };
    if (staker.equals(stakers.get(0)) && from.equals(staker.operator())) {
      return staker.withdraw(from);
    }
    return random.nextInt(3) == 0
        ? staker.redelegate(from, validator(), tokens)
        : staker.undelegate(from, tokens);
  }

  private Message cancel(Staker staker) {
    List<UnbondingDelegation> all =
        chain
            .query(QueryGrpc.getDelegatorUnbondingDelegationsMethod(), about(staker), 0)
            .getUnbondingResponsesList();
    if (all.isEmpty()) {
      return staker.cancel(validator(), amount(), random.nextInt(3));
    }
    UnbondingDelegation leaving = any(all);
    UnbondingDelegationEntry entry = any(leaving.getEntriesList());
    long balance = Long.parseLong(entry.getBalance());
    return staker.cancel(
        leaving.getValidatorAddress(),
        random.nextBoolean() ? balance : random.nextLong(balance + 3),
        entry.getCreationHeight() + (random.nextInt(10) == 0 ? 1 : 0));
  }

  private Message setWithdrawAddress(Staker staker) {
    String to = random.nextInt(5) == 0 ? Bank.FEE_COLLECTOR.toString() : any(stakers).address();
    return MsgSetWithdrawAddress.newBuilder()
        .setDelegatorAddress(staker.address())
        .setWithdrawAddress(to)
        .build();
  }

  private Message deposit(Staker staker) {
    return MsgDepositValidatorRewardsPool.newBuilder()
        .setDepositor(staker.address())
        .setValidatorAddress(validator())
        .addAmount(Coins.coin("uist", BigInteger.valueOf(1 + amount())))
        .build();
  }

  /** One of the staker's, or now and then one that it may not have. */
  private DelegationResponse delegation(Staker staker) {
    List<DelegationResponse> all =
        chain
            .query(QueryGrpc.getDelegatorDelegationsMethod(), about(staker), 0)
            .getDelegationResponsesList();
    return all.isEmpty() || random.nextInt(30) == 0
        ? DelegationResponse.newBuilder()
            .setDelegation(Delegation.newBuilder().setValidatorAddress(validator()))
            .setBalance(staker.coin(amount()))
            .build()
        : any(all);
  }

  /** Seldom a jailed one, so that those empty and their operators can begin anew. */
  private String validator() {
    Validator chosen = any(validators);
    if (random.nextInt(30) == 0) {
      return any(stakers).operator();
    }
    return chosen.getJailed() && random.nextInt(8) > 0 ? validator() : chosen.getOperatorAddress();
  }

  private long amount() {
    return random.nextLong(random.nextInt(6) == 0 ? 20 : 60 * MILLION);
  }

  private String fraction(double bound) {
    return new Dec(BigInteger.valueOf(random.nextLong((long) (bound * 1e18)))).toString();
  }

  private <T> T any(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  static QueryDelegatorRequest about(Staker staker) {
    return QueryDelegatorRequest.newBuilder().setDelegatorAddr(staker.address()).build();
  }
}
