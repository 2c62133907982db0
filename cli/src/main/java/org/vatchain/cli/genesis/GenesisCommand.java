package org.vatchain.cli.genesis;

import java.nio.file.Path;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.Home;
import org.vatchain.app.config.HomeFiles;
import org.vatchain.app.genesis.AgoricConfig;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.genesis.StakedGenesis;
import org.vatchain.app.release.Release;
import org.vatchain.cdp.BadInput;
import org.vatchain.cdp.text.Json;
import org.vatchain.cli.CandidateOptions;
import org.vatchain.cli.HomeOption;
import org.vatchain.cli.SdkModule;
import org.vatchain.cli.ValidatorOptions;
import org.vatchain.cli.code.ParametersOption;
import org.vatchain.cli.code.VatCode;
import org.vatchain.cli.terminal.Output;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.PrivateKey;
import org.vatchain.kernel.api.Code;
import org.vatchain.kernel.api.VatSpec;
import org.vatchain.modules.genutil.Gentx;
import org.vatchain.node.cometbft.CometHome;
import org.vatchain.node.cometbft.CometKey;
import org.vatchain.node.cometbft.GenesisDocument;
import org.vatchain.node.dev.DemoChain;
import org.vatchain.worker.bundle.Bundle;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code vatd genesis}. */
@Command(
    name = "genesis",
    description = "Edit and check a home's genesis.json, before the chain starts.",
    footer = {
      "  vatd genesis add-account alice 1000000000ubld",
      "  vatd genesis set-authority alice",
      "  vatd genesis set-params '{\"lanes\": 8}'",
      "  vatd genesis add-validator \"$(vatd comet show-validator --home b)\" --name b",
      "  vatd genesis gentx alice 100000000ubld --commission-rate 0.05",
      "  vatd genesis collect-gentxs",
      "  vatd genesis add-vat greeter greeter.js",
      "  vatd genesis add-bundle zcf zcf.js",
      "  vatd genesis add-examples",
      "  vatd genesis add-agoric",
      "  vatd genesis validate"
    })
public final class GenesisCommand {

  @Command(name = "add-account", description = "Add an account with a balance.")
  void addAccount(
      @Parameters(paramLabel = "ACCOUNT", description = HomeOption.AN_ADDRESS) String account,
      @Parameters(paramLabel = "COINS", description = "Such as 1000000000ubld.") Coins coins,
      @Mixin HomeOption home) {
    editState(home, state -> state.withAccount(home.address(account), coins));
  }

  @Command(name = "set-authority", description = "Say who governs the chain and deploys code.")
  void setAuthority(
      @Parameters(paramLabel = "ACCOUNT", description = HomeOption.AN_ADDRESS) String account,
      @Mixin HomeOption home) {
    editState(home, state -> state.withAuthority(home.address(account)));
  }

  @Command(name = "set-params", description = "Change some parameters, and keep the rest.")
  void setParams(
      @Parameters(paramLabel = "JSON", description = "Such as {\"lanes\": 8}.") String changes,
      @Option(names = "--module", paramLabel = "NAME", description = SdkModule.OPTION)
          @Nullable SdkModule module,
      @Mixin HomeOption home) {
    editState(
        home,
        state ->
            module == null
                ? state.withParams(state.params().with(Json.parse("the changes", changes)))
                : StakedGenesis.withParams(state, module.key(), changes));
  }

  @Command(description = "Sign this node's offer to be one of a staked chain's first validators.")
  void gentx(
      @Parameters(paramLabel = "KEY", description = "Its operator's.") String name,
      @Parameters(paramLabel = "STAKE", description = "Such as 100000000ubld.") Coins stake,
      @Option(
              names = "--pubkey",
              paramLabel = "KEY",
              description = "It signs blocks with this (default: the home's).")
          @Nullable CometKey given,
      @Mixin CandidateOptions candidate,
      @Mixin HomeOption option) {
    CometHome comet = new CometHome(option.initialized());
    if (given == null && comet.remoteSigner().isPresent()) {
      throw new BadInput("this node's key is with its remote signer; give it with --pubkey");
    }
    GenesisDocument genesis = GenesisDocument.read(comet.home().genesisJson());
    PrivateKey operator = option.key(name);
    Gentx gentx =
        Gentx.sign(
            Release.CURRENT.describe().txRules(),
            operator,
            genesis.chainId(),
            candidate.message(
                operator.address(), name, given == null ? comet.validatorKey() : given, stake));
    Path file = Gentxs.directoryOf(comet.home()).resolve("gentx-" + operator.address() + ".json");
    HomeFiles.write(
        file, HomeFiles.toJson(StakedGenesis.write(Gentxs.funded(gentx, genesis.appState()))));
    System.out.println(file);
  }

  @Command(name = "collect-gentxs", description = "Make it a staked chain, with these validators.")
  void collectGentxs(
      @Option(names = "--gentx-dir", paramLabel = "DIR", description = "Default: config/gentx.")
          @Nullable Path given,
      @Mixin HomeOption home) {
    Path directory = given == null ? Gentxs.directoryOf(home.initialized()) : given;
    edit(home, genesis -> genesis.withGentxs(Gentxs.readAll(directory, genesis.appState())));
  }

  @Command(name = "add-validator", description = "Add a validator.")
  void addValidator(@Mixin ValidatorOptions given, @Mixin HomeOption home) {
    var validator =
        new GenesisDocument.Validator(given.key(), given.power(), given.name().orElse(""));
    edit(
        home,
        genesis -> {
          if (StakedGenesis.isStaked(genesis.appState())) {
            throw new BadInput("stake chooses this chain's validators; see: vatd genesis gentx");
          }
          return genesis.withValidator(validator);
        });
  }

  @Command(name = "add-vat", description = "Add a vat that runs from the first block.")
  void addVat(
      @Parameters(paramLabel = "NAME") String name,
      @Parameters(
              paramLabel = "CODE",
              description = "A JavaScript source, a bundle (.json), or java:NAME.")
          String source,
      @Mixin ParametersOption parameters,
      @Option(names = "--critical", description = "Halt the chain rather than end this vat.")
          boolean critical,
      @Option(names = "--no-history", description = "Save space, and rule out replay upgrades.")
          boolean noHistory,
      @Option(
              names = "--bootstrap",
              description = "Call its bootstrap(vats, devices) at the start.")
          boolean bootstrap,
      @Mixin HomeOption home) {
    VatCode given = VatCode.parse(source);
    Code code = given.bundle().isPresent() ? new Code.JavaScript(name) : given.code();
    VatSpec vat = new VatSpec(name, code, parameters.json(), true, critical, !noHistory);
    editState(
        home,
        state -> {
          Genesis bundled = given.bundle().map(it -> withBundle(state, name, it)).orElse(state);
          return bootstrap ? bundled.withVat(vat).withBootstrap(name) : bundled.withVat(vat);
        });
  }

  @Command(
      name = "add-bundle",
      description = "Add code that vats can start by name, through vatAdmin.")
  void addBundle(
      @Parameters(paramLabel = "NAME") String name,
      @Parameters(paramLabel = "FILE", description = "A JavaScript source, or a bundle (.json).")
          Path file,
      @Mixin HomeOption home) {
    editState(home, state -> withBundle(state, name, VatCode.bundleOf(file)));
  }

  @Command(name = "add-examples", description = "Add the example vats that the dev chain runs.")
  void addExamples(@Mixin HomeOption home) {
    editState(home, DemoChain::withExamples);
  }

  @Command(
      name = "add-agoric",
      description = "Add Agoric's stack: Zoe, smart wallets and core evals.")
  void addAgoric(
      @Parameters(
              paramLabel = "CONFIG",
              defaultValue = AgoricConfig.DEFAULT,
              description = "A file, or one of Agoric's such as main-vaults (default: core).")
          String config,
      @Mixin HomeOption home) {
    editState(home, state -> AgoricConfig.find(config).addTo(state));
  }

  @Command(description = "Check the genesis, starting its vats in a scratch directory.")
  void validate(
      @Parameters(paramLabel = "FILE", arity = "0..1", description = "Default: the home's.")
          @Nullable Path given,
      @Mixin HomeOption home,
      @Mixin Output output) {
    Path file = given == null ? home.initialized().genesisJson() : given;
    output.print(GenesisCheck.run(file));
  }

  private static Genesis withBundle(Genesis state, String name, Bundle bundle) {
    return state.withBundle(name, Json.parse("the bundle", bundle.json().text()));
  }

  private static void editState(HomeOption home, UnaryOperator<Genesis> change) {
    edit(home, genesis -> genesis.withAppState(change.apply(genesis.appState())));
  }

  private static void edit(HomeOption option, UnaryOperator<GenesisDocument> change) {
    Home home = option.initialized();

    if (new CometHome(home).hasStarted()) {
      throw new BadInput("the node in " + home.root() + " has started, so its genesis is fixed");
    }
    change.apply(GenesisDocument.read(home.genesisJson())).write(home.genesisJson());
  }
}
