package org.vatchain.app.staking;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.Bytes;

/**
 * The requests for state that Keplr (commit b00f8d5) and ping.pub (commit ca4adc0) make as they
 * start, and as they show a validator or an account. Those for blocks need CometBFT.
 */
class WalletRequestsTest {
  private static final String KEPLR =
      """
      auth/v1beta1/accounts/ACCOUNT
      authz/v1beta1/grants/granter/ACCOUNT?pagination.limit=1000
      bank/v1beta1/balances/ACCOUNT?pagination.limit=1000
      bank/v1beta1/spendable_balances/ACCOUNT
      distribution/v1beta1/delegators/ACCOUNT/rewards
      distribution/v1beta1/params
      staking/v1beta1/delegations/ACCOUNT?pagination.limit=1000
      staking/v1beta1/delegators/ACCOUNT/unbonding_delegations?pagination.limit=1000
      staking/v1beta1/params
      staking/v1beta1/pool
      staking/v1beta1/validators?pagination.limit=1000&status=BOND_STATUS_UNBONDING
      """;

  private static final String PING_PUB =
      """
      bank/v1beta1/denoms_metadata
      bank/v1beta1/supply
      bank/v1beta1/supply/by_denom?denom=ubld
      distribution/v1beta1/community_pool
      distribution/v1beta1/validators/VALIDATOR/commission
      distribution/v1beta1/validators/VALIDATOR/outstanding_rewards
      gov/v1/params/deposit
      gov/v1/params/tallying
      gov/v1/params/voting
      gov/v1/proposals?proposal_status=2&pagination.limit=20&pagination.count_total=true&pagination.reverse=true
      mint/v1beta1/inflation
      mint/v1beta1/params
      slashing/v1beta1/params
      slashing/v1beta1/signing_infos?pagination.limit=300
      staking/v1beta1/delegators/ACCOUNT/redelegations
      staking/v1beta1/validators/VALIDATOR
      staking/v1beta1/validators/VALIDATOR/delegations?pagination.limit=20&pagination.count_total=true
      """;

  @TempDir Path directory;

  @ParameterizedTest(name = "staked: {0}")
  @CsvSource({"false, 10000000", "true, 40000000"})
  void allSucceedAndDescribeTheValidators(boolean staked, long bonded) {
    try (VotingChain chain =
        new VotingChain(directory, staked ? VotingChain.STAKED : TestChain.GENESIS)) {
      JsonNode validators =
          chain
              .get(
                  "/cosmos/staking/v1beta1/validators?pagination.limit=500&status=BOND_STATUS_BONDED")
              .path("validators");
      Map<Bytes, Long> powers = new HashMap<>();
      for (JsonNode each : validators) {
        Bytes key =
            Bytes.wrap(Base64.getDecoder().decode(each.at("/consensus_pubkey/key").asText()));
        powers.put(key, each.path("tokens").asLong() / VotingChain.MILLION);
      }
      assertThat(powers).isEqualTo(chain.powers());
      assertThat(chain.get("/cosmos/staking/v1beta1/pool").at("/pool/bonded_tokens").asLong())
          .isEqualTo(bonded);
      assertThat(chain.get("/cosmos/staking/v1beta1/historical_info/1").at("/hist/valset"))
          .hasSameSizeAs(validators);

      String requests =
          (KEPLR + PING_PUB)
              .replace("ACCOUNT", VotingChain.ALICE.address())
              .replace("VALIDATOR", validators.at("/0/operator_address").asText());
      assertThat(requests.lines())
          .allSatisfy(path -> assertThat(chain.get("/cosmos/" + path)).isNotEmpty());
    }
  }
}
