package org.vatchain.app.tx;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.modules.bank.Bank;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.ResponseCheckTx;
import org.vatchain.proto.auth.BaseAccount;

class VectorsTest {
  @TempDir Path directory;

  @Test
  void keysGiveTheAddressesThatCosmJsGave() {
    JsonNode expected = Vectors.FILE.path("derivation").path("keys").get(1);
    assertThat(Vectors.key(1).publicKey().bytes().hex())
        .isEqualTo(expected.path("publicKeyHex").asText());
    assertThat(Vectors.key(1).address()).hasToString(expected.path("address").asText());
  }

  @Test
  void everyVectorGetsItsCodes() {
    assertThat(Vectors.FILE.path("vectors")).hasSize(31);
    try (TestChain chain = new TestChain(directory, TestChain.CONFIG, Disk.DURABLE)) {
      Vectors.begin(chain.abci());
      Vectors.FILE.path("vectors").forEach(vector -> check(chain.abci(), vector));
    }
  }

  private static void check(AbciClient abci, JsonNode vector) {
    String name = vector.path("name").asText();
    JsonNode expect = vector.path("expect");
    ByteString tx = ByteString.copyFrom(Base64.getDecoder().decode(vector.path("tx").asText()));
    Coins feesBefore = abci.balances(Bank.FEE_COLLECTOR);

    ResponseCheckTx checked = abci.check(tx);
    ExecTxResult result = abci.block(List.of(tx)).getTxResults(0);

    assertThat(checked.getCode())
        .as("%s: %s", name, checked.getLog())
        .isEqualTo(expect.path("checkTxCode").asInt());
    assertThat(result.getCode())
        .as("%s: %s", name, result.getLog())
        .isEqualTo(expect.path("finalizeCode").asInt());
    boolean refusedEarly = checked.getCode() != 0;
    assertThat(refusedEarly ? checked.getCodespace() : result.getCodespace())
        .as(name)
        .isEqualTo(expect.path("codespace").asText());
    assertThat(refusedEarly ? checked.getLog() : result.getLog())
        .as(name)
        .contains(expect.path("logContains").asText());
    boolean charged = expect.path("feeChargedAndSequenceBumped").asBoolean();
    assertThat(abci.balances(Bank.FEE_COLLECTOR).equals(feesBefore)).as(name).isEqualTo(!charged);
    for (JsonNode signer : vector.path("signers")) {
      Optional<BaseAccount> account = abci.account(Address.parse(signer.path("address").asText()));
      assertThat(account.map(BaseAccount::getSequence).orElse(0L))
          .as(name)
          .isEqualTo(charged ? 1 : 0);
    }
  }
}
