package org.vatchain.modules.staking;

import java.util.List;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.proto.staking.BondStatus;
import org.vatchain.proto.staking.Description;
import org.vatchain.proto.staking.Validator;

/**
 * A validator as staking knows it, whether or not it is in CometBFT's set.
 *
 * @param unbonding the last that it began, as it left the set
 */
public record Candidate(
    Address operator,
    ConsensusKey key,
    SharePool pool,
    Terms terms,
    BondStatus status,
    boolean jailed,
    Wait unbonding) {
  /** Follows the chain's prefix in the Bech32 of an operator. */
  public static final String KIND = "valoper";

  public static Address parseOperator(String text) {
    return Address.parse(text, KIND);
  }

  public String name() {
    return operator.toString(KIND);
  }

  public boolean isBonded() {
    return status == BondStatus.BOND_STATUS_BONDED;
  }

  public boolean isUnbonded() {
    return status == BondStatus.BOND_STATUS_UNBONDED;
  }

  /** Where its tokens are kept. */
  Vault vault() {
    return isBonded() ? Vault.BONDED : Vault.NOT_BONDED;
  }

  Candidate with(SharePool next) {
    return new Candidate(operator, key, next, terms, status, jailed, unbonding);
  }

  Candidate with(Terms next) {
    return new Candidate(operator, key, pool, next, status, jailed, unbonding);
  }

  Candidate with(BondStatus next) {
    return new Candidate(operator, key, pool, terms, next, jailed, unbonding);
  }

  Candidate unbondingFor(Wait next) {
    return new Candidate(
        operator, key, pool, terms, BondStatus.BOND_STATUS_UNBONDING, jailed, next);
  }

  Candidate withJailed(boolean next) {
    return new Candidate(operator, key, pool, terms, status, next, unbonding);
  }

  Validator toProto(Description description) {
    return Validator.newBuilder()
        .setOperatorAddress(name())
        .setConsensusPubkey(key.toAny())
        .setJailed(jailed)
        .setStatus(status)
        .setTokens(pool.tokens().toString())
        .setDelegatorShares(pool.shares().toWire())
        .setDescription(description)
        .setUnbondingHeight(unbonding.height())
        .setUnbondingTime(unbonding.end())
        .setCommission(terms.toProto())
        .setMinSelfDelegation(terms.minSelfDelegation().toString())
        .addAllUnbondingIds(
            status == BondStatus.BOND_STATUS_UNBONDING ? List.of(unbonding.id()) : List.of())
        .build();
  }
}
