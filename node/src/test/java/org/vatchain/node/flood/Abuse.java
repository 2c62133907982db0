package org.vatchain.node.flood;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.vatchain.app.testing.TestChain.AUTHORITY;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.vatchain.app.testing.Ballast;
import org.vatchain.app.testing.Forgeries;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.proto.swingset.MsgInstallBundle;
import org.vatchain.proto.tx.BroadcastMode;
import org.vatchain.proto.tx.BroadcastTxRequest;
import org.vatchain.proto.tx.SimulateRequest;
import org.vatchain.proto.v1.MsgCall;

/**
 * A request that needs no signature, and is as large or as dear as it can be.
 *
 * @param result part of what a node that is not busy says to it
 */
record Abuse(String name, Function<Doors, String> sender, String result) {
  static final String SIMULATE = "cosmos.tx.v1beta1.Service/Simulate";
  static final String ACCOUNT = "cosmos.auth.v1beta1.Query/Account";
  static final int REQUEST_BYTES = (4 << 20) - 100;

  private static final int TX_BYTES = (2 << 20) - 1000;
  private static final String REST_SIMULATE = "/cosmos/tx/v1beta1/simulate";
  private static final String FORGED = "signature verification failed";
  private static final String FIELDS = "over 32768 fields";
  private static final String UNKNOWN = "over 16 unknown fields";

  static List<Abuse> all() {
    List<Abuse> all = new ArrayList<>();
    addTransactions(all);
    addQueries(all);
    addJson(all);
    return all;
  }

  static ByteString simulation(ByteString tx) {
    return SimulateRequest.newBuilder().setTxBytes(tx).build().toByteString();
  }

  /** A length-delimited field. */
  static ByteString field(int number, ByteString value) {
    return UnknownFieldSet.newBuilder()
        .addField(number, UnknownFieldSet.Field.newBuilder().addLengthDelimited(value).build())
        .build()
        .toByteString();
  }

  @Override
  public String toString() {
    return name;
  }

  private static void addTransactions(List<Abuse> all) {
    MsgInstallBundle largest = Ballast.gzipped(Ballast.json(Ballast.LARGEST_BYTES, 0));
    int fitting = TX_BYTES / (largest.getSerializedSize() + 50);
    addTransaction(
        all,
        "bundles",
        Forgeries.of(Collections.nCopies(fitting, largest)),
        "tx too large",
        "tx too large");
    ByteString one = simulation(Forgeries.of(List.of(largest)));
    all.add(new Abuse("the largest bundle", doors -> doors.grpc(SIMULATE, one), Doors.SERVED));

    ByteString values = ByteString.copyFromUtf8("[" + "{},".repeat(240_000) + "0]");
    addTransaction(
        all,
        "a bundle of empty objects",
        Forgeries.of(List.of(Ballast.gzipped(values))),
        "not a JSON object",
        FORGED);
    MsgCall escapes = TestChain.call(AUTHORITY, "count", "€" + "\0".repeat(TX_BYTES)).build();
    addTransaction(
        all,
        "characters to escape",
        Forgeries.of(List.of(escapes)),
        "over 262144 characters",
        FORGED);
    addTransaction(all, "empty signatures", Forgeries.repeated("1a00", TX_BYTES), FIELDS, FIELDS);
    addTransaction(
        all,
        "empty messages",
        Forgeries.withBody(Forgeries.repeated("0a00", TX_BYTES)),
        FIELDS,
        FIELDS);
    ByteString send =
        field(1, ByteString.copyFromUtf8("/cosmos.bank.v1beta1.MsgSend"))
            .concat(field(2, Forgeries.repeated("1a027800", TX_BYTES)));
    addTransaction(
        all, "coins with an unknown field", Forgeries.withBody(field(1, send)), UNKNOWN, UNKNOWN);
  }

  private static void addTransaction(
      List<Abuse> all, String name, ByteString tx, String simulated, String checked) {
    addQuery(all, name, SIMULATE, simulation(tx), simulated);
    addPost(all, name, Json.object().put("tx_bytes", tx.toByteArray()).toString(), simulated);
    all.add(new Abuse(name + " by CheckTx", doors -> doors.checkTx(tx), checked));
    ByteString broadcast =
        BroadcastTxRequest.newBuilder()
            .setTxBytes(tx)
            .setMode(BroadcastMode.BROADCAST_MODE_SYNC)
            .build()
            .toByteString();
    // A broadcast is served, and has the refusal in its answer.
    all.add(
        new Abuse(
            name + " by broadcast",
            doors -> doors.grpc("cosmos.tx.v1beta1.Service/BroadcastTx", broadcast),
            Doors.SERVED));
  }

  private static void addQueries(List<Abuse> all) {
    ByteString letters = Forgeries.repeated("61", REQUEST_BYTES);
    addQuery(
        all,
        "a decoded transaction of empty messages",
        SIMULATE,
        field(1, field(1, Forgeries.repeated("0a00", REQUEST_BYTES))),
        FIELDS);
    addQuery(all, "unknown fields", ACCOUNT, Forgeries.repeated("7800", REQUEST_BYTES), UNKNOWN);
    addQuery(
        all,
        "a group of groups",
        ACCOUNT,
        ByteString.fromHex("7b")
            .concat(Forgeries.repeated("0b08000c", REQUEST_BYTES))
            .concat(ByteString.fromHex("7c")),
        UNKNOWN);
    addQuery(
        all,
        "a packed list",
        "vatchain.v1.Query/Outcome",
        field(1, Forgeries.repeated("30", 64)).concat(field(3, letters.substring(100))),
        FIELDS);
    addQuery(all, "a long address", ACCOUNT, field(1, letters), "is not an address");
    addQuery(
        all,
        "a long storage path",
        "agoric.vstorage.Query/Children",
        field(1, letters),
        "a storage path is");
    addQuery(
        all,
        "a long page key",
        "cosmos.auth.v1beta1.Query/Accounts",
        field(1, field(1, letters)),
        Doors.SERVED);
    all.add(
        new Abuse(
            "a long store key",
            doors -> doors.abciQuery("/store/bank/key", letters),
            "the key is over"));
    all.add(
        new Abuse(
            "a long ABCI path",
            doors -> doors.abciQuery(letters.toStringUtf8(), ByteString.EMPTY),
            "unknown query path"));
    ByteString address = field(1, letters);
    all.add(
        new Abuse("a gzipped request", doors -> doors.gzipped(ACCOUNT, address), "UNIMPLEMENTED"));
    ByteString unknown = Forgeries.repeated("7a00", REQUEST_BYTES);
    all.add(
        new Abuse(
            "reflection",
            doors ->
                doors.grpc("grpc.reflection.v1.ServerReflection/ServerReflectionInfo", unknown),
            "over 1024 bytes"));
  }

  private static void addQuery(
      List<Abuse> all, String name, String method, ByteString request, String result) {
    all.add(new Abuse(name + " by gRPC", doors -> doors.grpc(method, request), result));
    all.add(
        new Abuse(
            name + " by abci_query", doors -> doors.abciQuery("/" + method, request), result));
  }

  private static void addJson(List<Abuse> all) {
    addPost(
        all,
        "empty objects",
        "{\"x\":[" + "{},".repeat(REQUEST_BYTES / 3) + "{}]}",
        "over 10000 values");
    addPost(
        all,
        "a long string",
        "{\"x\":\"€" + "a".repeat(REQUEST_BYTES) + "\"}",
        "at least one message");
    addPost(
        all,
        "a long number",
        "{\"tx\":{\"body\":{\"timeout_height\":\"" + "9".repeat(REQUEST_BYTES) + "\"}}}",
        "\"code\":3");
    all.add(
        new Abuse(
            "a huge exponent",
            doors -> doors.get("/cosmos/auth/v1beta1/accounts?pagination.limit=1e999999999"),
            "\"code\":3"));
    all.add(
        new Abuse(
            "a tiny exponent",
            doors -> doors.get("/cosmos/auth/v1beta1/accounts?pagination.limit=1e-99999999"),
            "\"code\":3"));
    String parameters = "/vatchain/v1/status?" + "a&".repeat(100_000);
    all.add(new Abuse("a long URL", doors -> doors.get(parameters), "URI Too Long"));
  }

  private static void addPost(List<Abuse> all, String name, String json, String result) {
    byte[] body = json.getBytes(UTF_8);
    all.add(new Abuse(name + " by REST", doors -> doors.post(REST_SIMULATE, body), result));
  }
}
