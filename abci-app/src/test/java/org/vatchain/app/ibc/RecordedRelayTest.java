package org.vatchain.app.ibc;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.vatchain.app.release.Release;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.light.Alterations;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.Fields;
import org.vatchain.cosmos.module.GenesisInput;
import org.vatchain.cosmos.store.StoreKey;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.ibc.IbcModule;
import org.vatchain.modules.ibc.IbcStore;
import org.vatchain.modules.transfer.TransferModule;
import org.vatchain.proto.ibc.client.MsgUpdateClient;
import org.vatchain.proto.ibc.commitment.MerkleProof;
import org.vatchain.proto.ibc.transfer.MsgTransfer;

/**
 * Replays what Hermes brought this chain from a real wasmd: headers, and proofs of presence and of
 * absence in its IAVL trees. HermesCheck records it.
 */
class RecordedRelayTest {
  private static final Path RECORDING =
      Path.of("src/test/resources/org/vatchain/app/ibc/hermes.txt");

  /** Messages that need no proof, and say what their signer likes. */
  private static final Pattern UNPROVED = Pattern.compile("MsgCreateClient|MsgTransfer|.*OpenInit");

  /** What nobody vouches for and nothing reads, in ibc-go as here. */
  private static final Pattern UNREAD =
      Pattern.compile(
          String.join(
              "|",
              ".*(\\.proposer\\.|proposer_priority|total_voting_power).*",
              "MsgConnectionOpen(Try|Ack)\\.(previous_connection_id|client_state|proof_client|proof_consensus|consensus_height|host_consensus).*",
              "MsgChannelOpenTry\\.(previous_channel_id|channel\\.version)",
              "MsgTimeout\\.next_sequence_recv.*"));

  @Test
  void everyMessageIsAcceptedAndNoAlteredOneHasAnyEffect() throws IOException {
    List<String> lines = Files.readAllLines(RECORDING);
    Desk desk = new Desk(lines.get(0));
    Set<String> kinds = new TreeSet<>();
    List<String> believed = new ArrayList<>();
    int tried = 0;
    for (String line : Iterables.skip(lines, 1)) {
      List<String> words = Splitter.on(' ').splitToList(line);
      Instant time = Instant.parse(words.get(0));
      Message message =
          TestChain.RULES.unpack(Any.parseFrom(Base64.getDecoder().decode(words.get(1))));
      String kind = message.getDescriptorForType().getName();
      kinds.add(kind);
      if (message instanceof MsgTransfer transfer
          && transfer.getToken().getDenom().equals("ubld")) {
        Bank.balancesOf(Address.parse(transfer.getSender()))
            .put(desk.state, Bytes.of("ubld"), new BigInteger(transfer.getToken().getAmount()));
      }
      Map<String, Message> altered =
          UNPROVED.matcher(kind).matches() ? Map.of() : alterationsOf(message);
      for (Map.Entry<String, Message> each : altered.entrySet()) {
        tried++;
        if (!UNREAD.matcher(kind + each.getKey()).matches()
            && hasEffect(desk, new Desk.Step(time, each.getValue()))) {
          believed.add(kind + each.getKey());
        }
      }
      assertThat(desk.run(new Desk.Step(time, message))).as(kind).isEmpty();
    }
    requireWholeExport(desk);

    assertThat(believed).isEmpty();
    assertThat(tried).isGreaterThan(2000);
    assertThat(kinds)
        .contains(
            "MsgUpdateClient",
            "MsgConnectionOpenTry",
            "MsgChannelOpenConfirm",
            "MsgRecvPacket",
            "MsgAcknowledgement",
            "MsgTimeout");
    assertThat(Bank.SUPPLY.allIds(desk.state))
        .as("the voucher, as wasmd would name it")
        .contains(Bytes.of("ibc/C053D637CCA2A2BA030E2C5EE1B28A16F71CCB0E45E8BE52766DC1B241B77878"));
  }

  private static void requireWholeExport(Desk from) {
    Desk to = new Desk("heir-2");
    for (AppModule module : Release.CURRENT.describe().modules()) {
      if (module instanceof IbcModule || module instanceof TransferModule) {
        ObjectNode appState = Json.object();
        module.export(from.context(Instant.EPOCH), appState);
        module.initGenesis(
            to.context(Instant.EPOCH),
            new GenesisInput(new Fields(appState, module.genesisKeys()), List.of()));
        StoreKey store = Iterables.getOnlyElement(module.stores());
        assertThat(to.entries(store, "")).isNotEmpty().isEqualTo(from.entries(store, ""));
      }
    }
  }

  /** An answer for a packet that was never sent is passed over, like a repeat. */
  private static boolean hasEffect(Desk desk, Desk.Step step) {
    Desk fork = desk.fork();
    return fork.run(step).isEmpty()
        && (step.message() instanceof MsgUpdateClient
            || !fork.entries(IbcStore.KEY, "").equals(desk.entries(IbcStore.KEY, "")));
  }

  /** With those of the header or the proof that lies within it as bytes. */
  private static Map<String, Message> alterationsOf(Message message) throws IOException {
    Map<String, Message> all = new LinkedHashMap<>(Alterations.of(message));
    if (message instanceof MsgUpdateClient update) {
      Alterations.of(TestChain.RULES.unpack(update.getClientMessage()))
          .forEach(
              (path, header) ->
                  all.put(
                      path, update.toBuilder().setClientMessage(Any.pack(header, "/")).build()));
    }
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      if (field.getName().startsWith("proof_")
          && message.getField(field) instanceof ByteString bytes) {
        Alterations.of(MerkleProof.parseFrom(bytes))
            .forEach(
                (path, proof) ->
                    all.put(
                        "." + field.getName() + path,
                        message.toBuilder().setField(field, proof.toByteString()).build()));
      }
    }
    return all;
  }
}
