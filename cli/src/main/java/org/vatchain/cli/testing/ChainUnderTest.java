package org.vatchain.cli.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.math.BigInteger;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.swingset.SwingsetParams;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.Hash;
import org.vatchain.cdp.text.Json;
import org.vatchain.cdp.text.Text;
import org.vatchain.cli.author.Contract;
import org.vatchain.cli.code.VatCode;
import org.vatchain.cli.node.ScratchChain;
import org.vatchain.client.grpc.DevClient;
import org.vatchain.client.grpc.NodeClient;
import org.vatchain.client.grpc.TxSender;
import org.vatchain.client.grpc.TxTerms;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.coins.GasPrices;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.cosmos.tx.Transaction;
import org.vatchain.node.DevNode;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.node.dev.DevAccounts;
import org.vatchain.node.dev.DevChain;
import org.vatchain.proto.bank.MsgSend;
import org.vatchain.proto.v1.DevResponse;
import org.vatchain.proto.v1.MsgCall;
import org.vatchain.proto.v1.QueryCallRequest;
import org.vatchain.proto.v1.QueryCallResponse;
import org.vatchain.proto.v1.QueryOutcomeResponse;
import org.vatchain.proto.v1.UpgradeStyle;

/**
 * One test's chain. It has no fees, so that balances move only as the contract moves them, and it
 * has come to rest whenever an operation returns.
 */
final class ChainUnderTest implements AutoCloseable {
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
  private static final TxTerms TERMS = TxTerms.AUTOMATIC.withGas(Transaction.GAS_MAX);
  private static final BigInteger FAUCET_ACCOUNTS = BigInteger.TEN.pow(18);
  private static final AppConfig CONFIG =
      ScratchChain.ON_ANY_PORT.with(AppConfig.MINIMUM_GAS_PRICES, GasPrices.parse(""));

  private final Coins usualCoins;
  private final PrivateKey faucet = key("faucet");
  private final Map<Address, PrivateKey> keys = new HashMap<>();
  private final DevNode node;
  private final NodeClient client;
  private final ChainNews news;

  ChainUnderTest(Home home, Coins usualCoins) {
    this.usualCoins = usualCoins;
    Genesis genesis =
        Genesis.of(DevAccounts.key("authority").address())
            .withParams(SwingsetParams.DEFAULT.with(Json.object().put("action_fee", "")))
            .withAccount(faucet.address(), plenty(usualCoins.plus(DemoChain.FUNDS)));
    for (String name : DemoChain.ACCOUNTS) {
      genesis = genesis.withAccount(admit(DevAccounts.key(name)), usualCoins);
    }
    GenesisDocument.create(DevAccounts.CHAIN_ID, genesis).write(home.genesisJson());
    node = DevNode.startStill(home, CONFIG, START);
    client = NodeClient.connect(node.server().address(AppConfig.GRPC_ADDRESS));
    news = new ChainNews(node.chain(), client);
  }

  synchronized JsonNode run(String operation, JsonNode request) {
    JsonNode value = dispatch(operation, request);
    if (node.chain().isRestless()) {
      throw new BadInput(
          "the vats are still at work after " + DevChain.SETTLING_BLOCKS_MAX + " blocks");
    }
    return value;
  }

  synchronized JsonNode news() {
    return news.take();
  }

  @Override
  public synchronized void close() {
    client.close();
    node.server().close();
  }

  private JsonNode dispatch(String operation, JsonNode request) {
    Function<String, String> text = key -> request.path(key).asText();
    DevClient dev = new DevClient(client);
    return switch (operation) {
      case "deploy", "upgrade" -> start(operation.equals("upgrade"), request);
      case "call" -> call(request);
      case "read" -> read(request);
      case "addAccount" -> addAccount(request.path("coins").asText(usualCoins.toString()));
      case "send" ->
          send(keyOf(text.apply("sender")), Address.parse(text.apply("to")), text.apply("coins"));
      case "balance" ->
          TextNode.valueOf(
              client
                  .cosmos()
                  .balances(Address.parse(text.apply("address")))
                  .amountOf(Coins.checkDenom(request.path("denom").asText(DemoChain.DENOM)))
                  .toString());
      case "storage" -> TextNode.valueOf(client.cosmos().data(text.apply("path")));
      case "advanceTime" -> height(dev.advanceTime(request.path("seconds").asLong()));
      case "save" -> height(dev.save(text.apply("name")));
      case "restore" -> height(dev.restore(text.apply("name")));
      default -> throw new BadInput("there is no operation " + Text.quote(operation));
    };
  }

  /** Gives the vat's name and address. */
  private JsonNode start(boolean upgrades, JsonNode request) {
    String code = request.path("code").asText();
    Contract contract =
        new Contract(
            request.path("name").asText(Contract.usualName(code)),
            code,
            request.path("parameters").toString());
    TxSender authority = new TxSender(client, DevAccounts.key("authority"), TERMS);
    UpgradeStyle style =
        request.path("replay").asBoolean()
            ? UpgradeStyle.UPGRADE_STYLE_REPLAY
            : UpgradeStyle.UPGRADE_STYLE_DURABLE;
    QueryOutcomeResponse outcome =
        upgrades
            ? contract.upgrade(client, authority, VatCode.parse(code), style)
            : contract.deploy(client, authority, VatCode.parse(code));
    if (outcome.getState() != QueryOutcomeResponse.State.FULFILLED) {
      throw new BadInput(outcome.getResult());
    }
    return Json.object()
        .put("name", contract.name())
        .put("address", client.vats().get(contract.name()).getAddress());
  }

  /** Gives the hash under which the news will have its outcome. */
  private JsonNode call(JsonNode request) {
    PrivateKey sender = keyOf(request.path("sender").asText());
    MsgCall call =
        MsgCall.newBuilder()
            .setSender(sender.address().toString())
            .setVat(request.path("vat").asText())
            .setMethod(request.path("method").asText())
            .setArgs(request.path("args").toString())
            .addAllFunds(Coins.parse(request.path("funds").asText()).toProto())
            .build();
    String hash = new TxSender(client, sender, TERMS).commit(call).getTxhash();
    news.await(hash);
    return TextNode.valueOf(hash);
  }

  private JsonNode read(JsonNode request) {
    QueryCallResponse answer =
        client
            .vats()
            .call(
                QueryCallRequest.newBuilder()
                    .setSender(request.path("sender").asText())
                    .setVat(request.path("vat").asText())
                    .setMethod(request.path("method").asText())
                    .setArgs(request.path("args").toString())
                    .build());
    ObjectNode outcome = ChainNews.outcome(answer.getState(), answer.getResult());
    answer.getErrorsList().forEach(outcome.putArray("thrown")::add);
    return outcome;
  }

  private JsonNode addAccount(String coins) {
    for (String denom : Coins.parse(coins).amounts().keySet()) {
      if (!denom.equals(DemoChain.DENOM) && usualCoins.amountOf(denom).signum() == 0) {
        throw new BadInput("the chain has no " + denom + "; name it among startChain's coins");
      }
    }
    Address address = admit(key("account " + keys.size()));
    send(faucet, address, coins);
    return TextNode.valueOf(address.toString());
  }

  @CanIgnoreReturnValue
  private JsonNode send(PrivateKey from, Address to, String coins) {
    MsgSend send =
        MsgSend.newBuilder()
            .setFromAddress(from.address().toString())
            .setToAddress(to.toString())
            .addAllAmount(Coins.parse(coins).toProto())
            .build();
    return TextNode.valueOf(new TxSender(client, from, TERMS).commit(send).getTxhash());
  }

  private Address admit(PrivateKey key) {
    keys.put(key.address(), key);
    return key.address();
  }

  private PrivateKey keyOf(String address) {
    return Optional.ofNullable(keys.get(Address.parse(address)))
        .orElseThrow(
            () -> new BadInput(address + " is not from chain.accounts or chain.addAccount()"));
  }

  private static JsonNode height(DevResponse response) {
    return Json.object().numberNode(response.getHeight());
  }

  private static PrivateKey key(String name) {
    return new PrivateKey(Hash.tagged("vatchain/test/1", name.getBytes(UTF_8)).bytes().array());
  }

  private static Coins plenty(Coins coins) {
    return new Coins(
        ImmutableSortedMap.copyOf(
            Maps.transformValues(coins.amounts(), FAUCET_ACCOUNTS::multiply)));
  }
}
