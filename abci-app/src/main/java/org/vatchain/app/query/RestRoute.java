package org.vatchain.app.query;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A REST path, and the gRPC method behind it.
 *
 * @param path with a group for each of {@code fields}, which the request takes from it
 */
record RestRoute(String verb, Pattern path, List<String> fields, String method) {
  private static final Pattern FIELD = Pattern.compile("\\{(\\w+)}");

  private static final String AUTH = "cosmos.auth.v1beta1.Query/";
  private static final String BANK = "cosmos.bank.v1beta1.Query/";
  private static final String BLOCKS = "cosmos.base.tendermint.v1beta1.Service/";
  private static final String NODE = "cosmos.base.node.v1beta1.Service/";
  private static final String TX = "cosmos.tx.v1beta1.Service/";
  private static final String VATCHAIN = "vatchain.v1.Query/";
  private static final String VSTORAGE = "agoric.vstorage.Query/";

  /** The first that matches serves. */
  static final ImmutableList<RestRoute> ALL =
      ImmutableList.of(
          get("/cosmos/auth/v1beta1/accounts", AUTH + "Accounts"),
          get("/cosmos/auth/v1beta1/accounts/{address}", AUTH + "Account"),
          get("/cosmos/auth/v1beta1/account_info/{address}", AUTH + "AccountInfo"),
          get("/cosmos/auth/v1beta1/params", AUTH + "Params"),
          get("/cosmos/auth/v1beta1/bech32", AUTH + "Bech32Prefix"),
          get("/cosmos/bank/v1beta1/balances/{address}", BANK + "AllBalances"),
          get("/cosmos/bank/v1beta1/balances/{address}/by_denom", BANK + "Balance"),
          get("/cosmos/bank/v1beta1/spendable_balances/{address}", BANK + "SpendableBalances"),
          get("/cosmos/bank/v1beta1/supply", BANK + "TotalSupply"),
          get("/cosmos/bank/v1beta1/supply/by_denom", BANK + "SupplyOf"),
          get("/cosmos/base/node/v1beta1/config", NODE + "Config"),
          get("/cosmos/base/node/v1beta1/status", NODE + "Status"),
          get("/cosmos/base/tendermint/v1beta1/node_info", BLOCKS + "GetNodeInfo"),
          get("/cosmos/base/tendermint/v1beta1/syncing", BLOCKS + "GetSyncing"),
          get("/cosmos/base/tendermint/v1beta1/blocks/latest", BLOCKS + "GetLatestBlock"),
          get("/cosmos/base/tendermint/v1beta1/blocks/{height}", BLOCKS + "GetBlockByHeight"),
          get(
              "/cosmos/base/tendermint/v1beta1/validatorsets/latest",
              BLOCKS + "GetLatestValidatorSet"),
          get(
              "/cosmos/base/tendermint/v1beta1/validatorsets/{height}",
              BLOCKS + "GetValidatorSetByHeight"),
          get("/cosmos/base/tendermint/v1beta1/abci_query", BLOCKS + "ABCIQuery"),
          of("POST", "/cosmos/tx/v1beta1/simulate", TX + "Simulate"),
          of("POST", "/cosmos/tx/v1beta1/txs", TX + "BroadcastTx"),
          get("/cosmos/tx/v1beta1/txs", TX + "GetTxsEvent"),
          get("/cosmos/tx/v1beta1/txs/{hash}", TX + "GetTx"),
          get("/cosmos/tx/v1beta1/txs/block/{height}", TX + "GetBlockWithTxs"),
          get("/agoric/vstorage/data/{path}", VSTORAGE + "Data"),
          get("/agoric/vstorage/children/{path}", VSTORAGE + "Children"),
          get("/vatchain/v1/status", VATCHAIN + "Status"),
          get("/vatchain/v1/app_hash", VATCHAIN + "AppHash"),
          get("/vatchain/v1/vats", VATCHAIN + "Vats"),
          get("/vatchain/v1/vats/{vat}", VATCHAIN + "Vat"),
          get("/vatchain/v1/outcomes/{tx_hash}/{msg_index}", VATCHAIN + "Outcome"),
          get("/vatchain/v1/bundles", VATCHAIN + "Bundles"),
          get("/vatchain/v1/bundles/{id}", VATCHAIN + "Bundle"),
          get("/vatchain/v1/params", VATCHAIN + "Params"),
          get("/vatchain/v1/validators", VATCHAIN + "Validators"),
          get("/vatchain/v1/console", VATCHAIN + "Console"));

  /** Wallets ask for these lists of an address. The chain has no staking, so each is empty. */
  static final ImmutableMap<String, String> EMPTY_LISTS =
      ImmutableMap.of(
          "/cosmos/staking/v1beta1/delegations/[^/]+",
          "{\"delegation_responses\":[],\"pagination\":{\"next_key\":null,\"total\":\"0\"}}",
          "/cosmos/staking/v1beta1/delegators/[^/]+/unbonding_delegations",
          "{\"unbonding_responses\":[],\"pagination\":{\"next_key\":null,\"total\":\"0\"}}",
          "/cosmos/distribution/v1beta1/delegators/[^/]+/rewards",
          "{\"rewards\":[],\"total\":[]}");

  private static RestRoute get(String template, String method) {
    return of("GET", template, method);
  }

  private static RestRoute of(String verb, String template, String method) {
    List<String> fields = FIELD.matcher(template).results().map(field -> field.group(1)).toList();
    return new RestRoute(
        verb, Pattern.compile(FIELD.matcher(template).replaceAll("([^/]*)")), fields, method);
  }
}
