package org.vatchain.cli.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import org.vatchain.testnet.TestnetNode;

/**
 * What Keplr and ping.pub ask of CometBFT through REST. {@code WalletRequestsTest} has the rest.
 */
final class BlockRequests {
  private static final ImmutableList<String> PATHS =
      ImmutableList.of(
          "node_info",
          "blocks/latest",
          "validatorsets/latest?pagination.limit=100&pagination.offset=0");

  private BlockRequests() {}

  static void allSucceedOn(TestnetNode node) {
    HttpClient http = HttpClient.newHttpClient();
    for (String path : PATHS) {
      URI url = URI.create(node.listing().api() + "/cosmos/base/tendermint/v1beta1/" + path);
      HttpResponse<String> response =
          http.sendAsync(HttpRequest.newBuilder(url).build(), HttpResponse.BodyHandlers.ofString())
              .join();
      assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
    }
  }
}
