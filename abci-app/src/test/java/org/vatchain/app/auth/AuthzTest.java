package org.vatchain.app.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.Timestamps;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Hash;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.EventAttribute;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.authz.GenericAuthorization;
import org.vatchain.proto.authz.Grant;
import org.vatchain.proto.authz.GrantAuthorization;
import org.vatchain.proto.authz.MsgExec;
import org.vatchain.proto.authz.MsgGrant;
import org.vatchain.proto.authz.MsgRevoke;
import org.vatchain.proto.authz.QueryGranteeGrantsRequest;
import org.vatchain.proto.authz.QueryGrpc;
import org.vatchain.proto.bank.SendAuthorization;
import org.vatchain.proto.v1.CallAuthorization;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.MsgDeploy;
import org.vatchain.proto.v1.QueryOutcomeRequest;

class AuthzTest {
  @TempDir Path directory;
  private TestChain chain;

  @BeforeEach
  void start() {
    chain =
        TestChain.start(directory, TestChain.CONFIG, TestChain.withParams("{\"inbound_max\": 3}"));
  }

  @AfterEach
  void stop() {
    chain.close();
  }

  @Test
  void aKeyMayCallJustOneVatInTheGrantersName() {
    CallAuthorization.Builder calls =
        CallAuthorization.newBuilder()
            .setVat("teller")
            .addMethods("whoAmI")
            .addAllSpendLimit(Coins.parse("3uist").toProto());
    MsgCall.Builder call =
        TestChain.call(ALICE, "whoAmI", "[]").addAllFunds(Coins.parse("2uist").toProto());
    assertThat(refusal(exec(call.build()))).isEqualTo("authz 2");
    assertThat(chain.run(ALICE, grant(calls.build(), 100)).getLog()).isEmpty();

    ByteString tx = chain.sign(BOB, exec(call.build()));
    assertThat(chain.block(tx).getTxResults(0).getEventsList())
        .filteredOn(event -> event.getType().equals("vat_call"))
        .flatExtracting(Event::getAttributesList)
        .extracting(EventAttribute::getKey)
        .containsExactly("vat", "method", "authz_msg_index", "msg_index");
    QueryOutcomeRequest outcome =
        QueryOutcomeRequest.newBuilder()
            .setTxHash(Hash.of(tx.toByteArray()).hex())
            .addDispatched(0)
            .build();
    assertThat(
            chain
                .abci()
                .query(org.vatchain.proto.v1.QueryGrpc.getOutcomeMethod(), outcome, 0)
                .getResult())
        .contains(ALICE.address().toString());

    assertThat(refusal(exec(call.build()))).isEqualTo("sdk 5");
    call.clearFunds();
    assertThat(refusal(exec(call.clone().setVat("other").build()))).isEqualTo("sdk 4");
    assertThat(refusal(exec(call.clone().setMethod("count").build()))).isEqualTo("sdk 4");
    assertThat(refusal(exec(TestChain.send(ALICE, BOB.address(), "1uist")))).isEqualTo("authz 2");
    assertThat(chain.run(BOB, exec(call.build())).getLog()).isEmpty();
  }

  @Test
  void aGrantEndsWhenItIsSpentRevokedOrOld() {
    Message limit =
        SendAuthorization.newBuilder().addAllSpendLimit(Coins.parse("3uist").toProto()).build();
    chain.run(ALICE, grant(limit, 100));
    assertThat(refusal(exec(TestChain.send(ALICE, BOB.address(), "4uist")))).isEqualTo("sdk 5");
    assertThat(grantsToBob()).hasSize(1);
    assertThat(chain.run(BOB, exec(TestChain.send(ALICE, BOB.address(), "3uist"))).getLog())
        .isEmpty();
    assertThat(grantsToBob()).isEmpty();

    // The later end replaces the earlier.
    chain.run(ALICE, grant(limit, 2));
    chain.run(ALICE, grant(limit, 3));
    chain.block();
    chain.block();
    assertThat(grantsToBob()).hasSize(1);
    chain.block();
    assertThat(grantsToBob()).isEmpty();

    String url = "/cosmos.bank.v1beta1.MsgSend";
    chain.run(ALICE, grant(GenericAuthorization.newBuilder().setMsg(url).build(), 100));
    MsgRevoke revoke =
        MsgRevoke.newBuilder()
            .setGranter(ALICE.address().toString())
            .setGrantee(BOB.address().toString())
            .setMsgTypeUrl(url)
            .build();
    assertThat(chain.run(ALICE, revoke).getLog()).isEmpty();
    assertThat(chain.run(ALICE, revoke).getCode()).isEqualTo(2);
    assertThat(chain.run(ALICE, grant(limit, 0)).getCode()).isEqualTo(3);
  }

  @Test
  void namingTheAuthorityWithinAMessageSkipsNoLimit() {
    Message call = TestChain.call(AUTHORITY, "count", "[]").build();
    assertThat(chain.abci().check(chain.sign(AUTHORITY, call, call, call, call)).getLog())
        .isEmpty();
    ByteString flood = chain.sign(BOB, exec(call, call, call, call));
    assertThat(chain.abci().check(flood).getLog()).contains("inbound queue has no room");
    assertThat(chain.block(flood).getTxResults(0).getCode()).isEqualTo(20);

    Message deploy =
        MsgDeploy.newBuilder()
            .setSender(AUTHORITY.address().toString())
            .setName("second")
            .setJava("teller")
            .build();
    assertThat(chain.abci().check(chain.sign(BOB, exec(deploy))).getLog())
        .contains("only the authority may run a Java vat");
  }

  @Test
  void aTypeThatNoModuleKnowsIsRefusedBeforeItIsStored() {
    assertThat(chain.abci().check(chain.sign(ALICE, grant(Timestamps.EPOCH, 100))).getLog())
        .contains("unable to resolve type URL");
  }

  private MsgGrant grant(Message authorization, long blocks) {
    return MsgGrant.newBuilder()
        .setGranter(ALICE.address().toString())
        .setGrantee(BOB.address().toString())
        .setGrant(
            Grant.newBuilder()
                .setAuthorization(Any.pack(authorization, "/"))
                .setExpiration(
                    Timestamps.fromSeconds(TestChain.GENESIS_SECONDS + chain.height() + blocks)))
        .build();
  }

  private static MsgExec exec(Message... messages) {
    return MsgExec.newBuilder()
        .setGrantee(BOB.address().toString())
        .addAllMsgs(TxSigner.body(List.of(messages), "").getMessagesList())
        .build();
  }

  private String refusal(Message message) {
    ExecTxResult result = chain.run(BOB, message);
    return result.getCodespace() + " " + result.getCode();
  }

  private List<GrantAuthorization> grantsToBob() {
    var request = QueryGranteeGrantsRequest.newBuilder().setGrantee(BOB.address().toString());
    return chain
        .abci()
        .query(QueryGrpc.getGranteeGrantsMethod(), request.build(), 0)
        .getGrantsList();
  }
}
