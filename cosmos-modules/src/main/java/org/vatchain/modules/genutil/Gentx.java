package org.vatchain.modules.genutil;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Any;
import com.google.protobuf.InvalidProtocolBufferException;
import java.math.BigInteger;
import java.util.List;
import org.vatchain.cdp.BadInput;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.SdkJson;
import org.vatchain.cosmos.tx.TxDraft;
import org.vatchain.cosmos.tx.TxRules;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.modules.staking.Candidate;
import org.vatchain.modules.staking.SharePool;
import org.vatchain.proto.staking.MsgCreateValidator;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.Tx;

/** A transaction of the genesis, by which one of the first validators creates itself. */
public record Gentx(Tx tx) {
  private static final long GAS = 1_000_000;

  /** Refuses any other transaction. */
  public Gentx {
    List<Any> messages = tx.getBody().getMessagesList();
    if (messages.size() != 1 || !messages.get(0).is(MsgCreateValidator.class)) {
      throw new BadInput("a gentx holds one message, a MsgCreateValidator");
    }
  }

  /** In a genesis, every account signs as number 0. */
  public static Gentx sign(
      TxRules rules, PrivateKey operator, String chainId, MsgCreateValidator message) {
    Fee free = TxSigner.fee(GAS, Coins.NONE);
    return new Gentx(
        TxDraft.unsigned(rules, TxSigner.body(List.of(message), ""), free)
            .signedBy(operator, SignMode.SIGN_MODE_DIRECT, new TxDraft.Signing(chainId, 0, 0))
            .tx());
  }

  public static Gentx read(SdkJson json, JsonNode written) {
    return new Gentx(json.read(written, Tx.getDefaultInstance()));
  }

  public Address operator() {
    return Candidate.parseOperator(message().getValidatorAddress());
  }

  public long power() {
    BigInteger tokens = Coins.parseAmount(message().getValue().getAmount());
    return tokens.min(SharePool.TOKENS_MAX).divide(SharePool.TOKENS_PER_POWER).longValueExact();
  }

  public MsgCreateValidator message() {
    try {
      return tx.getBody().getMessages(0).unpack(MsgCreateValidator.class);
    } catch (InvalidProtocolBufferException e) {
      throw new BadInput("a gentx's message is malformed", e);
    }
  }
}
