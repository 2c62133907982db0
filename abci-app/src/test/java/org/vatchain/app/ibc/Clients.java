package org.vatchain.app.ibc;

import com.google.protobuf.Any;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import java.util.List;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cosmos.proof.TreeFormat;
import org.vatchain.modules.ibc.IbcHeight;
import org.vatchain.proto.comet.Header;
import org.vatchain.proto.ibc.client.Height;
import org.vatchain.proto.ibc.client.MsgCreateClient;
import org.vatchain.proto.ibc.client.MsgUpdateClient;
import org.vatchain.proto.ibc.commitment.MerkleRoot;
import org.vatchain.proto.ibc.tendermint.ClientState;
import org.vatchain.proto.ibc.tendermint.ConsensusState;
import org.vatchain.proto.ibc.tendermint.Fraction;

/** The messages that make and update a light client. */
final class Clients {
  static final String RELAYER = TestChain.AUTHORITY.address().toString();
  static final long DRIFT_SECONDS = 10;

  private Clients() {}

  static ClientState.Builder terms(Header first, long trustingSeconds) {
    return ClientState.newBuilder()
        .setChainId(first.getChainId())
        .setTrustLevel(Fraction.newBuilder().setNumerator(1).setDenominator(3))
        .setTrustingPeriod(Durations.fromSeconds(trustingSeconds))
        .setUnbondingPeriod(Durations.fromDays(21))
        .setMaxClockDrift(Durations.fromSeconds(DRIFT_SECONDS))
        .setFrozenHeight(IbcHeight.ZERO.toProto())
        .setLatestHeight(heightOf(first))
        .addAllProofSpecs(TreeFormat.SPARSE.chainSpecs())
        .addAllUpgradePath(List.of("upgrade", "upgradedIBCState"));
  }

  static ConsensusState consensus(Header header) {
    return ConsensusState.newBuilder()
        .setTimestamp(header.getTime())
        .setRoot(MerkleRoot.newBuilder().setHash(header.getAppHash()))
        .setNextValidatorsHash(header.getNextValidatorsHash())
        .build();
  }

  static Height heightOf(Header header) {
    return IbcHeight.of(header.getChainId(), header.getHeight()).toProto();
  }

  static MsgCreateClient create(ClientState.Builder terms, Header first) {
    return MsgCreateClient.newBuilder()
        .setClientState(Any.pack(terms.build(), "/"))
        .setConsensusState(Any.pack(consensus(first), "/"))
        .setSigner(RELAYER)
        .build();
  }

  static MsgUpdateClient update(String client, Message shown) {
    return MsgUpdateClient.newBuilder()
        .setClientId(client)
        .setClientMessage(Any.pack(shown, "/"))
        .setSigner(RELAYER)
        .build();
  }
}
