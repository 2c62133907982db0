package org.vatchain.app.authority;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.AUTHORITY;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.disk.Disk;
import org.vatchain.proto.abci.RequestInitChain;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ValidatorUpdate;
import org.vatchain.proto.v1.MsgSetAuthority;
import org.vatchain.proto.v1.MsgSetValidator;
import org.vatchain.proto.v1.MsgTerminate;
import org.vatchain.proto.v1.MsgUpdateParams;
import org.vatchain.proto.v1.QueryGrpc;
import org.vatchain.proto.v1.QueryParamsRequest;
import org.vatchain.proto.v1.QueryValidatorsRequest;
import org.vatchain.proto.v1.QueryValidatorsResponse;

class GovernanceTest {
  @TempDir Path directory;

  private TestChain chain;

  @BeforeEach
  void start() {
    chain = TestChain.start(directory);
  }

  @AfterEach
  void stop() {
    chain.close();
  }

  /** Known failure: validator updates that halted a chain. */
  @Test
  void refusesEveryUpdateThatWouldHaltCometBft() {
    assertRefused(setValidator(7, 0), "no validator has that key");
    assertRefused(setValidator(0, 0), "the last validator cannot be removed");
    assertRefused(setValidator(1, -1), "cannot be negative");
    assertRefused(setValidator(1, Long.MAX_VALUE), "total power");
    assertRefused(setValidator(1, Long.MAX_VALUE / 8 - 9), "total power");
    assertRefused(
        setValidator(1, 1).toBuilder().setPubKey(ByteString.copyFrom(new byte[33])).build(),
        "32 bytes");
    assertThat(
            chain
                .run(
                    ALICE,
                    setValidator(1, 1).toBuilder().setAuthority(ALICE.address().toString()).build())
                .getCode())
        .isEqualTo(4);
  }

  @Test
  void refusesAValidatorWhoseVoteNoBlockHasRoomFor() {
    chain.close();
    chain = new TestChain(directory.resolve("small"), TestChain.CONFIG, Disk.DURABLE);
    RequestInitChain.Builder genesis = TestChain.initChain(TestChain.GENESIS);
    genesis.getConsensusParamsBuilder().getBlockBuilder().setMaxBytes(14_000);
    chain.abci().initChain(genesis.build());
    chain.block();

    assertThat(updates(setValidator(1, 5))).hasSize(1);
    assertRefused(
        setValidator(2, 5), "over 2 validators, the most that block.max_bytes has room for");
    assertThat(updates(setValidator(1, 6))).hasSize(1);
  }

  @Test
  void mergesABlocksUpdates() {
    assertThat(updates(setValidator(1, 5), setValidator(1, 0))).isEmpty();
    assertThat(updates(setValidator(0, 10))).isEmpty();
    assertThat(updates(setValidator(1, 5), setValidator(1, 6)))
        .isEqualTo(Map.of(TestChain.validatorKey(1), 6L));
    assertThat(updates(setValidator(2, 1), setValidator(0, 0), setValidator(1, 0)))
        .isEqualTo(
            Map.of(
                TestChain.validatorKey(0),
                0L,
                TestChain.validatorKey(1),
                0L,
                TestChain.validatorKey(2),
                1L));
    assertThat(
            chain
                .abci()
                .query(
                    QueryGrpc.getValidatorsMethod(), QueryValidatorsRequest.getDefaultInstance(), 0)
                .getValidatorsList())
        .extracting(QueryValidatorsResponse.Validator::getPubKey)
        .containsExactly(TestChain.validatorKey(2));
  }

  @Test
  void changesTheParameters() {
    MsgUpdateParams.Builder update =
        MsgUpdateParams.newBuilder().setAuthority(AUTHORITY.address().toString());
    assertRefused(update.build(), "must be from 1");
    assertRefused(
        update
            .setParams(SwingsetParams.DEFAULT.toProto().toBuilder().setActionFee("7ublb"))
            .build(),
        "ublb, which has no supply");
    assertRefused(
        update
            .setParams(SwingsetParams.DEFAULT.toProto().toBuilder().setActionGas(60_000_001))
            .build(),
        "action_gas is at most 60000000");
    assertThatThrownBy(() -> TestChain.withParams("{\"lanes\": null}"))
        .hasMessageContaining("lanes is null");
    update.setParams(
        SwingsetParams.DEFAULT.toProto().toBuilder().setLanes(9).setActionFee("7uist"));
    assertThat(chain.run(AUTHORITY, update.build()).getLog()).isEmpty();
    assertThat(
            chain
                .abci()
                .query(QueryGrpc.getParamsMethod(), QueryParamsRequest.getDefaultInstance(), 0)
                .getParams())
        .isEqualTo(update.getParams());
    assertThat(chain.run(ALICE, TestChain.call(ALICE, "count", "").build()).getLog())
        .contains("required: 7uist");
  }

  @Test
  void handsOverTheAuthorityWithItsVats() {
    MsgSetAuthority handOver =
        MsgSetAuthority.newBuilder()
            .setAuthority(AUTHORITY.address().toString())
            .setNewAuthority(BOB.address().toString())
            .build();
    assertRefused(handOver, "must sign a transaction before it can govern");
    chain.run(BOB, TestChain.send(BOB, ALICE.address(), "1uist"));
    assertThat(chain.run(AUTHORITY, handOver).getLog()).isEmpty();

    MsgTerminate.Builder end = MsgTerminate.newBuilder().setVat("teller");
    assertRefused(
        end.setSender(AUTHORITY.address().toString()).build(),
        "only the authority, " + BOB.address());
    chain.fulfil(BOB, end.setSender(BOB.address().toString()).build());
  }

  private Map<ByteString, Long> updates(Message... messages) {
    ResponseFinalizeBlock block = chain.block(chain.sign(AUTHORITY, messages));
    assertThat(block.getTxResults(0).getLog()).isEmpty();
    return block.getValidatorUpdatesList().stream()
        .collect(
            Collectors.toMap(update -> update.getPubKey().getEd25519(), ValidatorUpdate::getPower));
  }

  private void assertRefused(Message message, String problem) {
    ResponseFinalizeBlock block = chain.block(chain.sign(AUTHORITY, message));
    assertThat(block.getTxResults(0).getLog()).contains(problem);
    assertThat(block.getValidatorUpdatesList()).isEmpty();
  }

  private static MsgSetValidator setValidator(int key, long power) {
    return MsgSetValidator.newBuilder()
        .setAuthority(AUTHORITY.address().toString())
        .setPubKey(TestChain.validatorKey(key))
        .setPower(power)
        .build();
  }
}
