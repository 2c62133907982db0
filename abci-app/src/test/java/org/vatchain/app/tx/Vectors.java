package org.vatchain.app.tx;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import org.bitcoinj.crypto.ChildNumber;
import org.bitcoinj.crypto.DeterministicKey;
import org.bitcoinj.crypto.HDKeyDerivation;
import org.vatchain.app.genesis.Genesis;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.crypto.PrivateKey;

/**
 * Transactions that CosmJS signed, with the codes that the Cosmos SDK gave them, and their chain.
 */
final class Vectors {
  static final JsonNode FILE = Json.parse("vectors", resource("vectors.json"));
  static final String CHAIN_ID = FILE.path("genesis").path("chainId").asText();

  private Vectors() {}

  /** Starts the vectors' chain, and commits the two blocks that they ask for. */
  static void begin(AbciClient abci) {
    Genesis genesis = Genesis.of(key(0).address());
    for (JsonNode account : FILE.path("genesis").path("accounts")) {
      genesis =
          genesis.withAccount(
              Address.parse(account.path("address").asText()),
              Coins.parse(account.path("coins").asText()));
    }
    abci.initChain(TestChain.initChain(genesis).setChainId(CHAIN_ID).build());
    abci.block(List.of());
    abci.block(List.of());
  }

  /** The key at m/44'/564'/0'/0/index. The genesis gives the first few the same account number. */
  static PrivateKey key(int index) {
    DeterministicKey key =
        HDKeyDerivation.createMasterPrivateKey(
            HexFormat.of().parseHex(FILE.path("derivation").path("seedHex").asText()));
    for (int step :
        new int[] {
          44 | ChildNumber.HARDENED_BIT,
          564 | ChildNumber.HARDENED_BIT,
          ChildNumber.HARDENED_BIT,
          0,
          index
        }) {
      key = HDKeyDerivation.deriveChildKey(key, new ChildNumber(step));
    }
    return new PrivateKey(key.getPrivKeyBytes());
  }

  static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(Vectors.class, name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
