package org.vatchain.modules.ibc;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import com.google.protobuf.util.Durations;
import java.math.BigInteger;
import java.util.List;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Text;
import org.vatchain.cosmos.light.SignedBlock;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.store.State;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.MessageContext;
import org.vatchain.modules.authority.Authority;
import org.vatchain.proto.ibc.client.MsgCreateClient;
import org.vatchain.proto.ibc.client.MsgCreateClientResponse;
import org.vatchain.proto.ibc.client.MsgRecoverClient;
import org.vatchain.proto.ibc.client.MsgRecoverClientResponse;
import org.vatchain.proto.ibc.client.MsgSubmitMisbehaviour;
import org.vatchain.proto.ibc.client.MsgSubmitMisbehaviourResponse;
import org.vatchain.proto.ibc.client.MsgUpdateClient;
import org.vatchain.proto.ibc.client.MsgUpdateClientResponse;
import org.vatchain.proto.ibc.client.MsgUpgradeClient;
import org.vatchain.proto.ibc.client.MsgUpgradeClientResponse;
import org.vatchain.proto.ibc.tendermint.ClientState;
import org.vatchain.proto.ibc.tendermint.ConsensusState;
import org.vatchain.proto.ibc.tendermint.Fraction;
import org.vatchain.proto.ibc.tendermint.Header;
import org.vatchain.proto.ibc.tendermint.Misbehaviour;

/** The life of a light client: it is created, updated, upgraded, frozen and recovered. */
record ClientMessages(Authority authority) {
  /** What ibc-go writes for any frozen client. */
  private static final IbcHeight FROZEN = new IbcHeight(0, 1);

  /** An upgraded chain's first state has no app hash yet, and nothing can be proved under this. */
  private static final ByteString NO_ROOT = ByteString.copyFromUtf8("sentinel_root");

  void addTo(Registry registry) {
    IbcPart part = IbcPart.CLIENT;
    part.serve(registry, MsgCreateClient.getDefaultInstance(), ClientMessages::create);
    part.serve(registry, MsgUpdateClient.getDefaultInstance(), ClientMessages::update);
    part.serve(registry, MsgSubmitMisbehaviour.getDefaultInstance(), ClientMessages::report);
    part.serve(registry, MsgUpgradeClient.getDefaultInstance(), ClientMessages::upgrade);
    part.serve(registry, MsgRecoverClient.getDefaultInstance(), this::recover);
    registry.heldType(ClientState.getDefaultInstance());
    registry.heldType(ConsensusState.getDefaultInstance());
    registry.heldType(Header.getDefaultInstance());
    registry.heldType(Misbehaviour.getDefaultInstance());
  }

  private static Message create(MsgCreateClient message, MessageContext context) {
    ClientState terms = checked(held(context, message.getClientState(), ClientState.class));
    ConsensusState first =
        checked(held(context, message.getConsensusState(), ConsensusState.class));
    String id = IbcStore.newId(context.state(), TendermintClient.TYPE);
    IbcStore.CLIENT_IDS.put(context.state(), Bytes.of(id), true);
    startAt(context, new TendermintClient(id, terms), first, "create_client");
    return MsgCreateClientResponse.newBuilder().setClientId(id).build();
  }

  private static Message update(MsgUpdateClient message, MessageContext context) {
    TendermintClient client = TendermintClient.active(context, message.getClientId());
    Any shown = message.getClientMessage();
    if (shown.is(Misbehaviour.class)) {
      punish(context, client, shown);
    } else {
      follow(context, client, shown);
    }
    return MsgUpdateClientResponse.getDefaultInstance();
  }

  private static Message report(MsgSubmitMisbehaviour message, MessageContext context) {
    punish(
        context,
        TendermintClient.active(context, message.getClientId()),
        message.getMisbehaviour());
    return MsgSubmitMisbehaviourResponse.getDefaultInstance();
  }

  private static void follow(Context context, TendermintClient client, Any header) {
    HeaderCheck check = new HeaderCheck(context, client);
    SignedBlock block = check.verified(held(context, header, Header.class));
    IbcHeight height = HeaderCheck.heightOf(block);
    ConsensusState consensus =
        ClientTerms.consensus(
            block.header().getTime(),
            block.header().getAppHash(),
            block.header().getNextValidatorsHash());
    if (check.conflicts(height, consensus)) {
      freeze(context, client);
      return;
    }
    State state = context.state();
    client.dropOldestIfExpired(state, context.block());
    if (client.findConsensus(state, height).isEmpty()) {
      client.add(state, height, consensus, context.block());
    }
    if (client.latest().isBelow(height)) {
      ClientState raised = client.terms().toBuilder().setLatestHeight(height.toProto()).build();
      new TendermintClient(client.id(), raised).save(state);
    }
    // With the header, a relayer that watches the other chain can tell whether it is a fork.
    announce(
        context,
        "update_client",
        client,
        "consensus_height",
        height,
        "consensus_heights",
        height,
        "header",
        IbcPart.hex(header.toByteString()));
  }

  private static void punish(Context context, TendermintClient client, Any evidence) {
    new HeaderCheck(context, client)
        .requireMisbehaviour(held(context, evidence, Misbehaviour.class));
    freeze(context, client);
  }

  private static void freeze(Context context, TendermintClient client) {
    ClientState frozen = client.terms().toBuilder().setFrozenHeight(FROZEN.toProto()).build();
    new TendermintClient(client.id(), frozen).save(context.state());
    announce(context, "client_misbehaviour", client);
  }

  /** Follows a chain to new terms, such as a new id, that it committed to in its last block. */
  private static Message upgrade(MsgUpgradeClient message, MessageContext context) {
    TendermintClient client = TendermintClient.active(context, message.getClientId());
    ClientState old = client.terms();
    ClientState planned = chainsPart(held(context, message.getClientState(), ClientState.class));
    ConsensusState last = checked(held(context, message.getConsensusState(), ConsensusState.class));
    IbcError.INVALID_UPGRADE.unless(
        old.getUpgradePathCount() == 2, "the client's upgrade path is not a store and a key");
    IbcError.INVALID_UPGRADE.unless(
        client.latest().isBelow(IbcHeight.of(planned.getLatestHeight())),
        "the new height must be over %s",
        client.latest());
    RemoteState before =
        new RemoteState(context, client, client.latest(), old.getUpgradePathBytes(0));
    String path = old.getUpgradePath(1) + "/" + client.latest().height();
    before.requireEntry(
        message.getProofUpgradeClient(), Bytes.of(path + "/upgradedClient"), packed(planned));
    before.requireEntry(
        message.getProofUpgradeConsensusState(),
        Bytes.of(path + "/upgradedConsState"),
        packed(last));
    ClientState terms =
        planned.toBuilder()
            .setTrustLevel(old.getTrustLevel())
            .setTrustingPeriod(trustingPeriodUnder(planned.getUnbondingPeriod(), old))
            .setMaxClockDrift(old.getMaxClockDrift())
            .build();
    startAt(
        context,
        new TendermintClient(client.id(), checked(terms)),
        ClientTerms.consensus(last.getTimestamp(), NO_ROOT, last.getNextValidatorsHash()),
        "upgrade_client");
    return MsgUpgradeClientResponse.getDefaultInstance();
  }

  /** Gives a client that is frozen or expired the latest state of an active one. */
  private Message recover(MsgRecoverClient message, MessageContext context) {
    authority.require(context, "recover a client");
    State state = context.state();
    TendermintClient subject = TendermintClient.get(state, message.getSubjectClientId());
    IbcError.INVALID_RECOVERY.unless(
        subject.standing(state, context.block()) != TendermintClient.Standing.ACTIVE,
        "the client %s is active",
        subject.id());
    TendermintClient substitute = TendermintClient.active(context, message.getSubstituteClientId());
    IbcHeight height = substitute.latest();
    IbcError.INVALID_SUBSTITUTE.unless(
        subject.latest().isBelow(height), "it must have a height over %s", subject.latest());
    IbcError.INVALID_SUBSTITUTE.unless(
        lastingPart(subject.terms()).equals(lastingPart(substitute.terms())),
        "it may differ only in its chain id, heights and trusting period");
    new TendermintClient(subject.id(), substitute.terms()).save(state);
    IbcStore.RECOVERIES.put(state, Bytes.of(subject.id()), height);
    subject.add(
        state,
        height,
        substitute.consensus(state, height),
        IbcStore.arrivals(substitute.id()).get(state, height.id()));
    IbcPart.CLIENT.emit(
        context,
        "recover_client",
        List.of("subject_client_id", subject.id(), "client_type", TendermintClient.TYPE));
    return MsgRecoverClientResponse.getDefaultInstance();
  }

  private static void startAt(
      Context context, TendermintClient client, ConsensusState first, String event) {
    client.save(context.state());
    client.add(context.state(), client.latest(), first, context.block());
    announce(
        context,
        event,
        TendermintClient.active(context, client.id()),
        "consensus_height",
        client.latest());
  }

  /** What a chain can say of its clients. The rest is zero, which Go writes as empty messages. */
  private static ClientState chainsPart(ClientState terms) {
    return ClientState.newBuilder()
        .setChainId(terms.getChainId())
        .setTrustLevel(Fraction.getDefaultInstance())
        .setTrustingPeriod(Durations.ZERO)
        .setUnbondingPeriod(terms.getUnbondingPeriod())
        .setMaxClockDrift(Durations.ZERO)
        .setFrozenHeight(IbcHeight.ZERO.toProto())
        .setLatestHeight(terms.getLatestHeight())
        .addAllProofSpecs(terms.getProofSpecsList())
        .addAllUpgradePath(terms.getUpgradePathList())
        .build();
  }

  private static ClientState lastingPart(ClientState terms) {
    return terms.toBuilder()
        .clearChainId()
        .clearTrustingPeriod()
        .clearFrozenHeight()
        .clearLatestHeight()
        .clearAllowUpdateAfterExpiry()
        .clearAllowUpdateAfterMisbehaviour()
        .build();
  }

  /** A shorter unbonding period shortens the trusting period in proportion. */
  private static com.google.protobuf.Duration trustingPeriodUnder(
      com.google.protobuf.Duration unbonding, ClientState old) {
    if (!Durations.isValid(unbonding)
        || !Durations.isPositive(unbonding)
        || Durations.compare(unbonding, old.getUnbondingPeriod()) >= 0) {
      return old.getTrustingPeriod();
    }
    return Durations.fromNanos(
        BigInteger.valueOf(Durations.toNanos(old.getTrustingPeriod()))
            .multiply(BigInteger.valueOf(Durations.toNanos(unbonding)))
            .divide(BigInteger.valueOf(Durations.toNanos(old.getUnbondingPeriod())))
            .longValueExact());
  }

  private static ClientState checked(ClientState terms) {
    return IbcError.INVALID_CLIENT
        .code()
        .unlessValid("the client state", () -> ClientTerms.checked(terms));
  }

  private static ConsensusState checked(ConsensusState consensus) {
    return IbcError.INVALID_CONSENSUS
        .code()
        .unlessValid("the consensus state", () -> ClientTerms.checked(consensus));
  }

  private static <M extends Message> M held(Context context, Any packed, Class<M> type) {
    IbcError.INVALID_CLIENT_TYPE.unless(
        packed.is(type),
        "expected a %s of %s, not %s",
        type.getSimpleName(),
        TendermintClient.TYPE,
        Text.quote(packed.getTypeUrl()));
    return type.cast(context.unpack(packed));
  }

  private static Bytes packed(Message message) {
    return Bytes.wrap(Any.pack(message, "/").toByteArray());
  }

  private static void announce(
      Context context, String type, TendermintClient client, Object... more) {
    IbcPart.CLIENT.emit(
        context,
        type,
        List.of("client_id", client.id(), "client_type", TendermintClient.TYPE),
        more);
  }
}
