package org.vatchain.app.staking;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.vatchain.app.testing.AbciClient;
import org.vatchain.app.testing.TestChain;
import org.vatchain.cdp.text.Json;
import org.vatchain.cosmos.coins.Coins;
import org.vatchain.cosmos.crypto.Address;
import org.vatchain.cosmos.query.QueryRouter;
import org.vatchain.cosmos.tx.SdkJson;
import org.vatchain.modules.authority.ConsensusKey;
import org.vatchain.proto.abci.Event;
import org.vatchain.proto.abci.ExecTxResult;
import org.vatchain.proto.abci.RequestFinalizeBlock;
import org.vatchain.proto.abci.ResponseFinalizeBlock;
import org.vatchain.proto.abci.ResponseQuery;

/**
 * All that an application shows of a block and of its state, as lines. It leaves out gas, logs, and
 * what docs/modules/staking.md lists as different.
 */
final class Observation {
  private static final int BLOCKS_PER_SURVEY = 10;

  private static final ImmutableList<String> POOL_ACCOUNTS =
      ImmutableList.of("protocolpool_escrow", "protocolpool");

  private final AbciClient chain;
  private final List<String> lines = new ArrayList<>();

  private Observation(AbciClient chain) {
    this.chain = chain;
  }

  static List<String> of(
      AbciClient chain,
      RequestFinalizeBlock request,
      ResponseFinalizeBlock block,
      List<Staker> stakers) {
    Observation seen = new Observation(chain);
    // vatd puts the genesis's events before the first block's, which begin with its new coins.
    List<Event> own = block.getEventsList();
    seen.events(
        "block",
        own.subList(
            Iterables.indexOf(own, each -> each.getType().equals("coinbase")) - 1, own.size()));
    for (ExecTxResult tx : block.getTxResultsList()) {
      seen.lines.add(
          "tx "
              + tx.getCodespace()
              + "/"
              + tx.getCode()
              + " "
              + HexFormat.of().formatHex(tx.getData().toByteArray()));
      seen.events("  ", tx.getEventsList());
    }
    // CometBFT sorts them too.
    block.getValidatorUpdatesList().stream()
        .map(
            each ->
                "power "
                    + ConsensusKey.of(each.getPubKey().getEd25519()).address()
                    + " "
                    + each.getPower())
        .sorted()
        .forEach(seen.lines::add);
    if (request.getHeight() % BLOCKS_PER_SURVEY == 0) {
      seen.survey(stakers);
    }
    return seen.lines;
  }

  /** wasmd passes the community pool on to an account of another module's, in every block. */
  private void events(String place, List<Event> events) {
    List<String> written = new ArrayList<>();
    for (Event event : events) {
      written.add(
          event.getAttributesList().stream()
              .filter(each -> !each.getKey().equals("mode"))
              .map(
                  each ->
                      each.getKey()
                          + "="
                          + (each.getKey().equals("proposal_log") ? "" : each.getValue()))
              .collect(joining(" ", place + " " + event.getType() + " ", "")));
    }
    for (String account : POOL_ACCOUNTS) {
      String transfer = " transfer recipient=" + Address.ofModule(account);
      int at = Iterables.indexOf(written, line -> line.contains(transfer));
      if (at >= 0) {
        written.subList(at - 2, at + 2).clear();
      }
    }
    lines.addAll(written);
  }

  private void survey(List<Staker> stakers) {
    ask("staking.v1beta1.Query/Validators", "{}");
    ask("staking.v1beta1.Query/Validators", "{\"status\": \"BOND_STATUS_UNBONDING\"}");
    for (String whole :
        List.of(
            "staking.v1beta1.Query/Pool",
            "staking.v1beta1.Query/Params",
            "distribution.v1beta1.Query/Params",
            "slashing.v1beta1.Query/Params",
            "slashing.v1beta1.Query/SigningInfos",
            "evidence.v1beta1.Query/AllEvidence",
            "mint.v1beta1.Query/Params",
            "mint.v1beta1.Query/Inflation",
            "mint.v1beta1.Query/AnnualProvisions",
            "bank.v1beta1.Query/TotalSupply")) {
      ask(whole, "{}");
    }
    for (JsonNode proposal :
        ask("gov.v1.Query/Proposals", "{\"pagination\": {\"reverse\": true, \"limit\": 4}}")
            .path("proposals")) {
      ask("gov.v1.Query/TallyResult", "{\"proposal_id\": %s}".formatted(proposal.path("id")));
    }
    for (Staker staker : stakers) {
      lines.add(staker.address() + " " + chain.balances(staker.key().address()));
      for (String method :
          List.of("DelegatorDelegations", "DelegatorUnbondingDelegations", "Redelegations")) {
        ask(
            "staking.v1beta1.Query/" + method,
            "{\"delegator_addr\": \"%s\"}".formatted(staker.address()));
      }
      ask(
          "staking.v1beta1.Query/ValidatorDelegations",
          "{\"validator_addr\": \"%s\"}".formatted(staker.operator()));
      ask(
          "distribution.v1beta1.Query/DelegationTotalRewards",
          "{\"delegator_address\": \"%s\"}".formatted(staker.address()));
      for (String method : List.of("ValidatorOutstandingRewards", "ValidatorCommission")) {
        ask(
            "distribution.v1beta1.Query/" + method,
            "{\"validator_address\": \"%s\"}".formatted(staker.operator()));
      }
    }
    Coins held = chain.balances(Address.ofModule("distribution"));
    for (String account : POOL_ACCOUNTS) {
      held = held.plus(chain.balances(Address.ofModule(account)));
    }
    lines.add("owed and pooled " + held);
  }

  @CanIgnoreReturnValue
  private JsonNode ask(String method, String request) {
    QueryRouter.Route route = OracleTest.QUERIES.find("cosmos." + method).orElseThrow();
    SdkJson json = TestChain.RULES.json();
    ByteString data = json.read(Json.parse("a request", request), route.prototype()).toByteString();
    ResponseQuery response = chain.query("/cosmos." + method, data, 0, false);
    JsonNode answer =
        response.getCode() == 0
            ? json.write((Message) route.method().parseResponse(response.getValue().newInput()))
            : TextNode.valueOf("refused");
    for (String field : List.of("unbonding_id", "unbonding_ids", "failed_reason", "pagination")) {
      answer.findParents(field).forEach(parent -> ((ObjectNode) parent).remove(field));
    }
    lines.add(method + " " + request + " " + answer);
    return answer;
  }
}
