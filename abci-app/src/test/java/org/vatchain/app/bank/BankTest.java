package org.vatchain.app.bank;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.vatchain.app.testing.TestChain.ALICE;
import static org.vatchain.app.testing.TestChain.BOB;

import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.vatchain.app.chain.Chain;
import org.vatchain.app.config.Home;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.release.Keepers;
import org.vatchain.app.release.Release;
import org.vatchain.app.release.Version;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.module.AppModule;
import org.vatchain.cosmos.module.BlockInfo;
import org.vatchain.cosmos.module.Registry;
import org.vatchain.cosmos.sdk.Permission;
import org.vatchain.cosmos.store.StoreView;
import org.vatchain.cosmos.tx.Context;
import org.vatchain.cosmos.tx.TxSigner;
import org.vatchain.modules.auth.Accounts;
import org.vatchain.modules.bank.Bank;
import org.vatchain.modules.bank.SupplyCheck;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.auth.ModuleAccount;
import org.vatchain.proto.auth.QueryAccountRequest;
import org.vatchain.proto.bank.Input;
import org.vatchain.proto.bank.MsgMultiSend;
import org.vatchain.proto.bank.Output;
import org.vatchain.proto.bank.QueryDenomMetadataRequest;
import org.vatchain.proto.bank.QueryGrpc;
import org.vatchain.proto.tx.TxBody;

class BankTest {
  private static final Address TILL = Address.ofModule("till");
  private static final String METADATA =
      """
      {"denom_metadata": [{"base": "ubld", "display": "bld", "name": "Build", "symbol": "BLD",
        "denom_units": [{"denom": "ubld"}, {"denom": "bld", "exponent": 6}]}]}""";

  /** Mints 7 coins in every block, and burns 2. */
  private record Press(Bank bank) implements AppModule {
    @Override
    public String name() {
      return "press";
    }

    @Override
    public void register(Registry registry) {
      registry.account("press", Permission.MINTER, Permission.BURNER);
      registry.payableAccount("till");
    }

    @Override
    public void beginBlock(Context context, BlockInfo block) {
      bank.mint(context, "press", Coins.parse("7coin"));
      bank.burn(context, "press", Coins.parse("2coin"));
    }
  }

  @TempDir static Path directory;
  private static TestChain chain;

  @BeforeAll
  static void start() {
    List<Function<Keepers, AppModule>> modules = new ArrayList<>(Release.CURRENT.modules());
    modules.add(app -> new Press(app.bank()));
    Release release = new Release(Version.RELEASE, Version.APP, modules);
    chain =
        TestChain.start(directory, TestChain.CONFIG, genesis(METADATA), TestChain.running(release));
  }

  @AfterAll
  static void stop() {
    chain.close();
  }

  @Test
  void aModuleMintsAndBurnsWithTheEventsOfTheSdk() {
    assertThat(chain.block().getEventsList())
        .extracting(Event::getType)
        .containsSequence("coin_received", "coinbase", "coin_spent", "burn");
    try (StoreView state = chain.node().chain().view(0)) {
      assertThat(Bank.SUPPLY.get(state, Bytes.of("coin"))).isEqualTo(5 * chain.height());
      assertThat(SupplyCheck.faults(state)).isEmpty();
    }
  }

  @Test
  void aModulesAccountShowsItsPermissions() throws IOException {
    QueryAccountRequest request =
        QueryAccountRequest.newBuilder().setAddress(Address.ofModule("press").toString()).build();
    Any account =
        chain
            .abci()
            .query(org.vatchain.proto.auth.QueryGrpc.getAccountMethod(), request, 0)
            .getAccount();
    assertThat(account.unpack(ModuleAccount.class).getPermissionsList())
        .containsExactly("minter", "burner");
  }

  @Test
  void onlyAPayableAccountOfAModuleCanBePaid() {
    assertThat(chain.run(ALICE, TestChain.send(ALICE, TILL, "1ubld")).getLog()).isEmpty();
    assertThat(chain.run(ALICE, TestChain.send(ALICE, Address.ofModule("press"), "1ubld")).getLog())
        .contains("is not allowed to receive funds");
  }

  @Test
  void aMultiSendPaysAllOrNone() {
    assertThat(chain.run(ALICE, split("4uist", BOB.address())).getLog())
        .contains("sum inputs != sum outputs");
    assertThat(chain.run(ALICE, split("3uist", Bank.FEE_COLLECTOR)).getLog())
        .contains("is not allowed to receive funds");
    assertThat(chain.run(ALICE, split("3uist", BOB.address())).getLog()).isEmpty();
    Bank bank = new Bank(new Accounts());
    try (StoreView state = chain.node().chain().view(0)) {
      assertThat(Stream.of(ALICE.address(), TILL, BOB.address()))
          .extracting(address -> bank.balance(state, address, "uist").intValue())
          .containsExactly(997, 1, 1002);
    }
  }

  @Test
  void aFeeHasAtMostEightDenominations() {
    Coins fee = Coins.parse("1aaa,1bbb,1ccc,1ddd,1eee,1fff,1ggg,1hhh,9000ubld");
    TxBody body = TxSigner.body(List.of(TestChain.send(BOB, TILL, "1ubld")), "");
    ByteString tx =
        new TxSigner(BOB, TestChain.CHAIN_ID, 2).sign(body, 0, TxSigner.fee(200_000, fee));
    assertThat(chain.abci().check(tx).getLog()).contains("at most 8 denominations");
  }

  @Test
  void metadataComesFromTheGenesis(@TempDir Path other) {
    QueryDenomMetadataRequest request =
        QueryDenomMetadataRequest.newBuilder().setDenom("ubld").build();
    assertThat(
            chain
                .abci()
                .query(QueryGrpc.getDenomMetadataMethod(), request, 0)
                .getMetadata()
                .getSymbol())
        .isEqualTo("BLD");
    Genesis falling = genesis(METADATA.replace("6", "0"));
    try (Chain fresh = TestChain.open(new Home(other), TestChain.CONFIG)) {
      assertThatThrownBy(() -> fresh.initChain(TestChain.initChain(falling).build()))
          .hasMessageContaining("bank: the metadata of \"ubld\": the exponents");
    }
  }

  private static Genesis genesis(String bank) {
    return Genesis.fromJson(TestChain.GENESIS.toJson().set("bank", Json.parse("bank", bank)));
  }

  private static MsgMultiSend split(String total, Address second) {
    return MsgMultiSend.newBuilder()
        .addInputs(
            Input.newBuilder()
                .setAddress(ALICE.address().toString())
                .addAllCoins(Coins.parse(total).toProto()))
        .addOutputs(output(TILL, "1uist"))
        .addOutputs(output(second, "2uist"))
        .build();
  }

  private static Output.Builder output(Address to, String coins) {
    return Output.newBuilder().setAddress(to.toString()).addAllCoins(Coins.parse(coins).toProto());
  }
}
