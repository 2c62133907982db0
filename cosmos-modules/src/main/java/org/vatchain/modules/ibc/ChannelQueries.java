package org.vatchain.modules.ibc;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Bytes;
import org.vatchain.cosmos.query.Paged;
import org.vatchain.cosmos.query.QueryContext;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.store.StoreMap;
import org.vatchain.proto.base.PageRequest;
import org.vatchain.proto.ibc.channel.ChannelEnd;
import org.vatchain.proto.ibc.channel.PacketState;
import org.vatchain.proto.ibc.channel.QueryChannelResponse;
import org.vatchain.proto.ibc.channel.QueryChannelsResponse;
import org.vatchain.proto.ibc.channel.QueryGrpc;
import org.vatchain.proto.ibc.channel.QueryNextSequenceReceiveResponse;
import org.vatchain.proto.ibc.channel.QueryNextSequenceSendResponse;
import org.vatchain.proto.ibc.channel.QueryPacketAcknowledgementResponse;
import org.vatchain.proto.ibc.channel.QueryPacketAcknowledgementsRequest;
import org.vatchain.proto.ibc.channel.QueryPacketAcknowledgementsResponse;
import org.vatchain.proto.ibc.channel.QueryPacketCommitmentResponse;
import org.vatchain.proto.ibc.channel.QueryPacketCommitmentsRequest;
import org.vatchain.proto.ibc.channel.QueryPacketCommitmentsResponse;
import org.vatchain.proto.ibc.channel.QueryPacketReceiptResponse;
import org.vatchain.proto.ibc.channel.QueryPacketRequest;
import org.vatchain.proto.ibc.channel.QuerySequencesResponse;

/** {@code ibc.core.channel.v1.Query}. */
final class ChannelQueries {
  private static final String PATH = "/ibc/core/channel/v1/";
  private static final String ONE = PATH + "channels/{channel_id}/ports/{port_id}";
  private static final int SEQUENCES_MAX = 10_000;

  private ChannelQueries() {}

  static void addTo(QueryRouter routes) {
    addChannels(routes);
    addPackets(routes);
    addSequences(routes);
  }

  private static void addChannels(QueryRouter routes) {
    routes.add(
        QueryGrpc.getChannelMethod(),
        ONE,
        (request, context) ->
            QueryChannelResponse.newBuilder()
                .setChannel(channel(request, context).end())
                .setProofHeight(ClientQueries.height(context))
                .build());
    routes.add(
        QueryGrpc.getChannelsMethod(),
        PATH + "channels",
        (request, context) -> channels(IbcStore.CHANNELS, request.getPagination(), context));
    routes.add(
        QueryGrpc.getConnectionChannelsMethod(),
        PATH + "connections/{connection}/channels",
        (request, context) -> {
          ConnectionQueries.connection(context, request.getConnection());
          return channels(
              IbcStore.usersOf(request.getConnection()), request.getPagination(), context);
        });
    routes.add(
        QueryGrpc.getChannelClientStateMethod(),
        ONE + "/client_state",
        (request, context) ->
            ConnectionQueries.clientState(context, channel(request, context).connectionId()));
    routes.add(
        QueryGrpc.getChannelConsensusStateMethod(),
        ONE + "/consensus_state/revision/{revision_number}/height/{revision_height}",
        (request, context) ->
            ConnectionQueries.consensusState(
                context,
                channel(request, context).connectionId(),
                new IbcHeight(request.getRevisionNumber(), request.getRevisionHeight())));
  }

  private static void addPackets(QueryRouter routes) {
    routes.add(
        QueryGrpc.getPacketCommitmentMethod(),
        ONE + "/packet_commitments/{sequence}",
        (request, context) ->
            QueryPacketCommitmentResponse.newBuilder()
                .setCommitment(hash(IbcStore.COMMITMENTS, "packet commitment", request, context))
                .setProofHeight(ClientQueries.height(context))
                .build());
    routes.add(
        QueryGrpc.getPacketAcknowledgementMethod(),
        ONE + "/packet_acks/{sequence}",
        (request, context) ->
            QueryPacketAcknowledgementResponse.newBuilder()
                .setAcknowledgement(hash(IbcStore.ACKS, "acknowledgement", request, context))
                .setProofHeight(ClientQueries.height(context))
                .build());
    routes.add(
        QueryGrpc.getPacketReceiptMethod(),
        ONE + "/packet_receipts/{sequence}",
        (request, context) ->
            QueryPacketReceiptResponse.newBuilder()
                .setReceived(
                    PacketMessages.isReceived(
                        context.state(), channel(request, context), request.getSequence()))
                .setProofHeight(ClientQueries.height(context))
                .build());
    routes.add(
        QueryGrpc.getPacketCommitmentsMethod(),
        ONE + "/packet_commitments",
        ChannelQueries::commitments);
    routes.add(
        QueryGrpc.getPacketAcknowledgementsMethod(),
        ONE + "/packet_acknowledgements",
        ChannelQueries::acknowledgements);
  }

  private static void addSequences(QueryRouter routes) {
    routes.add(
        QueryGrpc.getUnreceivedPacketsMethod(),
        ONE + "/packet_commitments/{packet_commitment_sequences}/unreceived_packets",
        (request, context) -> {
          StoredChannel channel = channel(request, context);
          return those(
              request.getPacketCommitmentSequencesList(),
              sequence -> !PacketMessages.isReceived(context.state(), channel, sequence),
              context);
        });
    routes.add(
        QueryGrpc.getUnreceivedAcksMethod(),
        ONE + "/packet_commitments/{packet_ack_sequences}/unreceived_acks",
        (request, context) -> {
          ChannelId id = channel(request, context).id();
          return those(
              request.getPacketAckSequencesList(),
              sequence -> IbcStore.COMMITMENTS.find(context.state(), id.key(sequence)).isPresent(),
              context);
        });
    routes.add(
        QueryGrpc.getNextSequenceReceiveMethod(),
        ONE + "/next_sequence",
        (request, context) -> {
          StoredChannel channel = channel(request, context);
          long next = IbcStore.NEXT_RECEIVE.get(context.state(), channel.id().key());
          return QueryNextSequenceReceiveResponse.newBuilder()
              .setNextSequenceReceive(channel.isOrdered() ? next : 0)
              .setProofHeight(ClientQueries.height(context))
              .build();
        });
    routes.add(
        QueryGrpc.getNextSequenceSendMethod(),
        ONE + "/next_sequence_send",
        (request, context) ->
            QueryNextSequenceSendResponse.newBuilder()
                .setNextSequenceSend(
                    IbcStore.NEXT_SEND.get(context.state(), channel(request, context).id().key()))
                .setProofHeight(ClientQueries.height(context))
                .build());
  }

  /** The channel of any request that has a {@code port_id} and a {@code channel_id}. */
  private static StoredChannel channel(Message request, QueryContext context) {
    ChannelId id = new ChannelId(text(request, "port_id"), text(request, "channel_id"));
    return new StoredChannel(
        id,
        IbcStore.CHANNELS
            .find(context.state(), id.key())
            .orElseThrow(() -> QueryRouter.notFound("channel " + id)));
  }

  private static String text(Message request, String field) {
    return (String) request.getField(request.getDescriptorForType().findFieldByName(field));
  }

  private static QueryChannelsResponse channels(
      StoreMap<?> byKey, PageRequest request, QueryContext context) {
    Paged page = Paged.of(byKey, context.state(), request);
    QueryChannelsResponse.Builder response = QueryChannelsResponse.newBuilder();
    for (ChannelId id : page.map(ChannelId::fromKey)) {
      ChannelEnd end = IbcStore.CHANNELS.get(context.state(), id.key());
      response
          .addChannelsBuilder()
          .setState(end.getState())
          .setOrdering(end.getOrdering())
          .setCounterparty(end.getCounterparty())
          .addAllConnectionHops(end.getConnectionHopsList())
          .setVersion(end.getVersion())
          .setPortId(id.port())
          .setChannelId(id.channel());
    }
    return response.setPagination(page.response()).setHeight(ClientQueries.height(context)).build();
  }

  private static ByteString hash(
      StoreMap<Bytes> table, String what, QueryPacketRequest request, QueryContext context) {
    return states(table, channel(request, context).id(), List.of(request.getSequence()), context)
        .stream()
        .findFirst()
        .orElseThrow(() -> QueryRouter.notFound(what + " " + request.getSequence()))
        .getData();
  }

  private static QueryPacketCommitmentsResponse commitments(
      QueryPacketCommitmentsRequest request, QueryContext context) {
    ChannelId id = channel(request, context).id();
    Paged page =
        Paged.of(
            IbcStore.COMMITMENTS.under(id.packetsKey()), context.state(), request.getPagination());
    return QueryPacketCommitmentsResponse.newBuilder()
        .addAllCommitments(states(IbcStore.COMMITMENTS, id, sequences(page), context))
        .setPagination(page.response())
        .setHeight(ClientQueries.height(context))
        .build();
  }

  private static QueryPacketAcknowledgementsResponse acknowledgements(
      QueryPacketAcknowledgementsRequest request, QueryContext context) {
    ChannelId id = channel(request, context).id();
    QueryPacketAcknowledgementsResponse.Builder response =
        QueryPacketAcknowledgementsResponse.newBuilder();
    List<Long> sequences = bounded(request.getPacketCommitmentSequencesList());
    if (sequences.isEmpty()) {
      Paged page =
          Paged.of(IbcStore.ACKS.under(id.packetsKey()), context.state(), request.getPagination());
      sequences = sequences(page);
      response.setPagination(page.response());
    }
    return response
        .addAllAcknowledgements(states(IbcStore.ACKS, id, sequences, context))
        .setHeight(ClientQueries.height(context))
        .build();
  }

  /** The entries that a table has for these packets. */
  private static List<PacketState> states(
      StoreMap<Bytes> table, ChannelId id, List<Long> sequences, QueryContext context) {
    List<PacketState> states = new ArrayList<>();
    for (long sequence : sequences) {
      table
          .find(context.state(), id.key(sequence))
          .ifPresent(
              hash ->
                  states.add(
                      PacketState.newBuilder()
                          .setPortId(id.port())
                          .setChannelId(id.channel())
                          .setSequence(sequence)
                          .setData(ByteString.copyFrom(hash.array()))
                          .build()));
    }
    return states;
  }

  private static List<Long> sequences(Paged page) {
    return page.map(digits -> Long.parseUnsignedLong(digits.text()));
  }

  private static QuerySequencesResponse those(
      List<Long> sequences, LongPredicate wanted, QueryContext context) {
    return QuerySequencesResponse.newBuilder()
        .addAllSequences(bounded(sequences).stream().filter(wanted::test).toList())
        .setHeight(ClientQueries.height(context))
        .build();
  }

  private static List<Long> bounded(List<Long> sequences) {
    if (sequences.size() > SEQUENCES_MAX) {
      throw new BadInput("a query names at most " + SEQUENCES_MAX + " packets");
    }
    return sequences;
  }
}
