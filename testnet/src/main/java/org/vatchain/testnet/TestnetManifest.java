package org.vatchain.testnet;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ImmutableList;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.vatchain.app.config.AppConfig;
import org.vatchain.app.config.HomeFiles;

/**
 * {@code testnet.json}, which tells scripts and later commands what a testnet has.
 *
 * @param hdPath where each mnemonic's key is
 * @param cometbft the executable that its nodes run, or none for the pinned one
 */
public record TestnetManifest(
    int version,
    String chainId,
    String denom,
    String prefix,
    String hdPath,
    List<Account> accounts,
    List<Node> nodes,
    int basePort,
    long blockTimeMillis,
    @Nullable String cometbft) {
  static final int VERSION = 1;

  /** A funded account. The first is the chain's authority. */
  public record Account(String name, String address, String mnemonic) {}

  /**
   * A node's addresses.
   *
   * @param rpc CometBFT's, as a URL
   * @param grpc as {@code host:port}
   * @param api REST, as a URL
   * @param peer as {@code ID@host:port}
   */
  public record Node(String name, String rpc, String grpc, String api, String peer) {
    /** The dashboard, as a URL. It follows from REST's, so it is written and never read. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public String monitor() {
      return "http://" + AppConfig.monitorBeside(URI.create(api).getPort());
    }
  }

  public static Path fileIn(Path directory) {
    return directory.resolve("testnet.json");
  }

  static TestnetManifest read(Path directory) {
    return HomeFiles.readVersioned(fileIn(directory), TestnetManifest.class, VERSION);
  }

  void write(Path directory) {
    HomeFiles.writeSecret(fileIn(directory), HomeFiles.toJson(this));
  }

  TestnetManifest withCometBft(Path executable) {
    return new TestnetManifest(
        version,
        chainId,
        denom,
        prefix,
        hdPath,
        accounts,
        nodes,
        basePort,
        blockTimeMillis,
        executable.toString());
  }

  TestnetManifest withNode(Node node) {
    List<Node> more = ImmutableList.<Node>builder().addAll(nodes).add(node).build();
    return new TestnetManifest(
        version,
        chainId,
        denom,
        prefix,
        hdPath,
        accounts,
        more,
        basePort,
        blockTimeMillis,
        cometbft);
  }
}
