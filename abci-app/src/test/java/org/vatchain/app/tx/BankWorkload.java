package org.vatchain.app.tx;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.AminoJson;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.auth.BaseAccount;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.base.Coin;
import org.vatchain.proto.tx.AuthInfo;
import org.vatchain.proto.tx.Fee;
import org.vatchain.proto.tx.SignDoc;
import org.vatchain.proto.tx.SignMode;
import org.vatchain.proto.tx.SignerInfo;
import org.vatchain.proto.tx.TxBody;
import org.vatchain.proto.tx.TxRaw;

/** A seeded stream of bank transactions among the vectors' accounts, about half of them damaged. */
final class BankWorkload {
  private static final int FUNDED = 30;
  private static final int KEYS = 40;

  /** A transaction that is about to be signed. */
  private final class Draft {
    final List<PrivateKey> signers = new ArrayList<>();
    final List<MsgSend.Builder> sends = new ArrayList<>();
    final TxBody.Builder body = TxBody.newBuilder();
    final AuthInfo.Builder auth = AuthInfo.newBuilder();
    String chainId = Vectors.CHAIN_ID;
    long accountNumberError;
    UnaryOperator<ByteString> alterBody = UnaryOperator.identity();
    Consumer<TxRaw.Builder> alterSigned = raw -> {};
    UnaryOperator<ByteString> alterBytes = UnaryOperator.identity();

    MsgSend.Builder anySend() {
      return pick(sends);
    }

    SignerInfo.Builder anySigner() {
      return pick(auth.getSignerInfosBuilderList());
    }

    Fee.Builder fee() {
      return auth.getFeeBuilder();
    }
  }

  private final Random random;
  private final List<PrivateKey> keys = IntStream.range(0, KEYS).mapToObj(Vectors::key).toList();
  private final Map<Address, BaseAccount> accounts = new HashMap<>();
  private final List<ByteString> sent = new ArrayList<>();
  private final List<Consumer<Draft>> damages =
      ImmutableList.<Consumer<Draft>>builder()
          .addAll(messageDamages())
          .addAll(feeDamages())
          .addAll(signingDamages())
          .build();

  BankWorkload(long seed) {
    random = new Random(seed);
  }

  List<Address> addresses() {
    return Lists.transform(keys, PrivateKey::address);
  }

  /** The next block's transactions, signed for the accounts as the chain now has them. */
  List<ByteString> nextBlock(AbciClient abci, int count) {
    addresses()
        .forEach(
            address ->
                accounts.put(
                    address, abci.account(address).orElse(BaseAccount.getDefaultInstance())));
    return Stream.generate(this::next).limit(count).toList();
  }

  private ByteString next() {
    if (!sent.isEmpty() && random.nextInt(50) == 0) {
      return pick(sent);
    }
    Draft draft = new Draft();
    for (int count = random.nextInt(4) == 0 ? 2 + random.nextInt(2) : 1; count > 0; count--) {
      addSend(draft, keys.get(random.nextInt(random.nextInt(10) == 0 ? KEYS : FUNDED)));
    }
    draft.fee().setGasLimit(400_000).addAmount(coin("ubld", "4000"));
    draft.body.setMemo(pick(List.of("", "", "<a&b>\n\t\"\\", "世界 🌍")));
    int damageCount = pick(List.of(0, 0, 0, 0, 1, 1, 1, 2));
    for (int i = 0; i < damageCount; i++) {
      pick(damages).accept(draft);
    }
    sent.add(sign(draft));
    if (damageCount == 0) {
      draft.signers.forEach(
          key ->
              accounts.compute(
                  key.address(),
                  (address, account) ->
                      account.toBuilder().setSequence(account.getSequence() + 1).build()));
    }
    return Iterables.getLast(sent);
  }

  private List<Consumer<Draft>> messageDamages() {
    return List.of(
        draft -> draft.anySend().clearAmount(),
        draft ->
            draft
                .anySend()
                .clearAmount()
                .addAmount(
                    coin(
                        "ubld",
                        pick(
                            List.of(
                                "0",
                                "-5",
                                "9000000",
                                "x",
                                "1.5",
                                "9".repeat(77),
                                "9".repeat(80))))),
        draft ->
            draft
                .anySend()
                .addAmount(coin(pick(List.of("ubld", "aaa", "uzzz", "u", "9ab", "")), "1")),
        draft ->
            draft
                .anySend()
                .setToAddress(
                    pick(
                        List.of(
                            "",
                            "agoric1nonsense",
                            Address.bech32("cosmos", new byte[20]),
                            Bank.FEE_COLLECTOR.toString(),
                            Address.bech32("agoric", new byte[32])))),
        draft -> draft.anySend().setToAddress(Ascii.toUpperCase(pick(keys).address().toString())),
        draft ->
            draft
                .anySend()
                .setFromAddress(pick(List.of("", "nonsense", pick(keys).address().toString()))),
        draft -> draft.body.setMemo("m".repeat(255 + random.nextInt(4))),
        draft -> draft.body.setTimeoutHeight(pick(List.of(1L, 40L, 80L, -1L))),
        draft -> draft.body.setUnordered(true),
        draft -> draft.body.addExtensionOptions(Any.newBuilder().setTypeUrl("/some.Option")),
        draft ->
            draft.body.addMessages(Any.newBuilder().setTypeUrl("/cosmos.bank.v1beta1.MsgNothing")),
        draft ->
            draft.alterBody =
                bytes -> bytes.concat(ByteString.fromHex(pick(List.of("884001", "980601", "ff")))),
        draft -> draft.alterBody = bytes -> ByteString.EMPTY);
  }

  private List<Consumer<Draft>> feeDamages() {
    return List.of(
        draft -> draft.fee().setGasLimit(pick(List.of(0L, 100L, 400_001L, -1L))),
        draft -> draft.fee().clearAmount(),
        draft ->
            draft
                .fee()
                .clearAmount()
                .addAmount(coin("ubld", pick(List.of("0", "-1", "3999", "9000000")))),
        draft -> draft.fee().clearAmount().addAmount(coin(pick(List.of("uist", "uother")), "4000")),
        draft -> draft.fee().addAmount(coin("uist", pick(List.of("0", "7")))),
        draft -> draft.fee().setGranter(pick(keys).address().toString()),
        draft -> draft.fee().setPayer(pick(List.of("nonsense", pick(keys).address().toString()))),
        draft -> draft.fee().setPayer(addSigner(draft, pick(keys)).toString()));
  }

  private List<Consumer<Draft>> signingDamages() {
    return List.of(
        draft -> draft.chainId = "another-1",
        draft -> draft.accountNumberError = 1,
        draft -> draft.anySigner().setSequence(random.nextInt(30)),
        draft -> draft.anySigner().clearPublicKey(),
        draft -> draft.anySigner().setPublicKey(pick(keys).publicKey().toAny()),
        draft ->
            draft
                .anySigner()
                .getModeInfoBuilder()
                .getSingleBuilder()
                .setModeValue(pick(List.of(0, 99))),
        draft -> draft.auth.addSignerInfos(draft.anySigner().build()),
        draft -> IntStream.range(0, 8).forEach(i -> addSend(draft, keys.get(i))),
        draft -> draft.alterSigned = TxRaw.Builder::clearSignatures,
        draft -> draft.alterSigned = raw -> raw.addSignatures(raw.getSignatures(0)),
        draft ->
            draft.alterSigned =
                raw -> raw.setSignatures(0, raw.getSignatures(0).substring(random.nextInt(64) + 1)),
        draft ->
            draft.alterSigned =
                raw ->
                    raw.setSignatures(
                        0, ByteString.copyFrom(draft.signers.get(0).sign(new byte[1]))),
        draft -> draft.alterBytes = bytes -> bytes.substring(0, random.nextInt(bytes.size())),
        draft ->
            draft.alterBytes =
                bytes -> bytes.concat(ByteString.fromHex(pick(List.of("2200", "00", "0a00")))));
  }

  private void addSend(Draft draft, PrivateKey from) {
    String coins = (1 + random.nextInt(20_000)) + "ubld" + (random.nextInt(4) == 0 ? ",3uist" : "");
    draft.sends.add(TestChain.send(from, pick(keys).address(), coins).toBuilder());
    addSigner(draft, from);
  }

  @CanIgnoreReturnValue
  private Address addSigner(Draft draft, PrivateKey key) {
    if (!draft.signers.contains(key)) {
      draft.signers.add(key);
      SignerInfo.Builder info =
          draft
              .auth
              .addSignerInfosBuilder()
              .setPublicKey(key.publicKey().toAny())
              .setSequence(accounts.get(key.address()).getSequence());
      info.getModeInfoBuilder()
          .getSingleBuilder()
          .setMode(
              random.nextInt(3) == 0
                  ? SignMode.SIGN_MODE_LEGACY_AMINO_JSON
                  : SignMode.SIGN_MODE_DIRECT);
    }
    return key.address();
  }

  private ByteString sign(Draft draft) {
    draft.sends.forEach(send -> draft.body.addMessages(Any.pack(send.build(), "/")));
    TxRaw.Builder raw =
        TxRaw.newBuilder()
            .setBodyBytes(draft.alterBody.apply(draft.body.build().toByteString()))
            .setAuthInfoBytes(draft.auth.build().toByteString());
    Transaction unsigned =
        TestChain.RULES.decode(raw.clone().addSignatures(ByteString.EMPTY).build().toByteString());
    for (int i = 0; i < draft.signers.size(); i++) {
      PrivateKey key = draft.signers.get(i);
      SignerInfo info = draft.auth.getSignerInfos(i);
      long number = accounts.get(key.address()).getAccountNumber() + draft.accountNumberError;
      byte[] signed =
          info.getModeInfo().getSingle().getMode() == SignMode.SIGN_MODE_LEGACY_AMINO_JSON
                  && unsigned instanceof Transaction.Decoded tx
              ? AminoJson.signDoc(tx, draft.chainId, number, info.getSequence())
              : SignDoc.newBuilder()
                  .setBodyBytes(raw.getBodyBytes())
                  .setAuthInfoBytes(raw.getAuthInfoBytes())
                  .setChainId(draft.chainId)
                  .setAccountNumber(number)
                  .build()
                  .toByteArray();
      raw.addSignatures(ByteString.copyFrom(key.sign(signed)));
    }
    draft.alterSigned.accept(raw);
    return draft.alterBytes.apply(raw.build().toByteString());
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static Coin coin(String denom, String amount) {
    return Coin.newBuilder().setDenom(denom).setAmount(amount).build();
  }
}
