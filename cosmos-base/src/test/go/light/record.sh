#!/usr/bin/env bash
# Prints 40 blocks of a real network: four nodes of the given CometBFT, with its kvstore app, whose
# validators change until none of the first is left. Needs curl and jq.
set -euo pipefail
cometbft=$1
cd "$(dirname "$0")"
net=$(mktemp -d)
trap 'kill $(jobs -p); wait; rm -r "$net"' EXIT
rpc=http://127.0.0.1:36701

"$cometbft" testnet --v 2 --n 2 --o "$net" >&2
peers=$(for i in 0 1 2 3; do
  echo "$("$cometbft" show-node-id --home "$net/node$i")@127.0.0.1:3660$((i + 1))"
done | paste -sd,)
for i in 0 1 2 3; do
  sed -i 's/^timeout_commit = .*/timeout_commit = "400ms"/' "$net/node$i/config/config.toml"
  "$cometbft" start --home "$net/node$i" --proxy_app kvstore --p2p.persistent_peers "$peers" \
    --p2p.laddr "tcp://127.0.0.1:3660$((i + 1))" --rpc.laddr "tcp://127.0.0.1:3670$((i + 1))" \
    >/dev/null &
done

await() { until curl -s "$rpc/block?height=$1" | jq -e .result >/dev/null; do sleep 0.2; done; }
set_power() {
  local key
  key=$(jq -r .pub_key.value "$net/node$1/config/priv_validator_key.json")
  curl -sG "$rpc/broadcast_tx_commit" --data-urlencode "tx=\"val=ed25519!$key!$2\"" >&2
}
await 5 && set_power 2 1
await 10 && set_power 3 2
await 16 && set_power 0 0
await 22 && set_power 2 7
await 28 && set_power 1 0
await 42
go run . fetch "$rpc" "$(jq -r .chain_id "$net/node0/config/genesis.json")" 40
