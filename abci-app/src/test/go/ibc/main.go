// Gives ibc-go's verdicts on the trials of LightClientTest. Its light client is CometBFT's own,
// with the rules of IBC around it. This module also pins the wasmd that HermesCheck relays to.
//
// A line of input is a trial: messages for one new client, each with its block's time. A line of
// output has a letter for each (Accepted, Refused or Frozen), and a digest of the client's states.
package main

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"time"

	storetypes "cosmossdk.io/store/types"
	upgradekeeper "cosmossdk.io/x/upgrade/keeper"
	"github.com/cosmos/cosmos-sdk/codec"
	codectypes "github.com/cosmos/cosmos-sdk/codec/types"
	"github.com/cosmos/cosmos-sdk/runtime"
	"github.com/cosmos/cosmos-sdk/testutil"
	sdk "github.com/cosmos/cosmos-sdk/types"
	clientkeeper "github.com/cosmos/ibc-go/v10/modules/core/02-client/keeper"
	clients "github.com/cosmos/ibc-go/v10/modules/core/02-client/types"
	host "github.com/cosmos/ibc-go/v10/modules/core/24-host"
	"github.com/cosmos/ibc-go/v10/modules/core/exported"
	tendermint "github.com/cosmos/ibc-go/v10/modules/light-clients/07-tendermint"
)

const client = "07-tendermint-0"

type step struct {
	Time    time.Time
	Message []byte
}

func main() {
	sdk.GetConfig().SetBech32PrefixForAccount("agoric", "agoricpub")
	types := codectypes.NewInterfaceRegistry()
	sdk.RegisterInterfaces(types)
	clients.RegisterInterfaces(types)
	tendermint.RegisterInterfaces(types)
	cdc := codec.NewProtoCodec(types)
	for input := json.NewDecoder(bufio.NewReader(os.Stdin)); input.More(); {
		var trial []step
		must(input.Decode(&trial))
		fmt.Println(judge(cdc, trial))
	}
}

func judge(cdc codec.Codec, trial []step) string {
	key := storetypes.NewKVStoreKey("ibc")
	ctx := testutil.DefaultContext(key, storetypes.NewTransientStoreKey("unused"))
	keeper := clientkeeper.NewKeeper(cdc, runtime.NewKVStoreService(key), nil, &upgradekeeper.Keeper{})
	keeper.AddRoute(tendermint.ModuleName, tendermint.NewLightClientModule(cdc, keeper.GetStoreProvider()))
	keeper.SetParams(ctx, clients.DefaultParams())
	keeper.SetNextClientSequence(ctx, 0)
	letters := ""
	for _, each := range trial {
		var message sdk.Msg
		must(cdc.UnmarshalInterface(each.Message, &message))
		block, keep := ctx.WithBlockTime(each.Time).CacheContext()
		if !accepts(block, keeper, message) {
			letters += "R"
			continue
		}
		keep()
		if keeper.GetClientStatus(block, client) == exported.Frozen {
			letters += "F"
		} else {
			letters += "A"
		}
	}
	digest := sha256.New()
	store := ctx.KVStore(key)
	digest.Write(store.Get(host.FullClientStateKey(client)))
	tendermint.IterateConsensusStateAscending(keeper.ClientStore(ctx, client), func(height exported.Height) bool {
		digest.Write(store.Get(host.FullConsensusStateKey(client, height)))
		return false
	})
	return fmt.Sprintf("%s %x", letters, digest.Sum(nil)[:4])
}

func accepts(ctx sdk.Context, keeper *clientkeeper.Keeper, message sdk.Msg) bool {
	if message.(sdk.HasValidateBasic).ValidateBasic() != nil {
		return false
	}
	switch m := message.(type) {
	case *clients.MsgCreateClient:
		_, err := keeper.CreateClient(ctx, exported.Tendermint, m.ClientState.Value, m.ConsensusState.Value)
		return err == nil
	case *clients.MsgUpgradeClient:
		return keeper.UpgradeClient(ctx, client, m.ClientState.Value, m.ConsensusState.Value,
			m.ProofUpgradeClient, m.ProofUpgradeConsensusState) == nil
	case *clients.MsgUpdateClient:
		shown, err := clients.UnpackClientMessage(m.ClientMessage)
		must(err)
		if keeper.UpdateClient(ctx, client, shown) != nil {
			return false
		}
		// ibc-go passes over evidence that shows nothing, where Vatchain says so.
		_, isHeader := shown.(*tendermint.Header)
		return isHeader || keeper.GetClientStatus(ctx, client) == exported.Frozen
	}
	panic(sdk.MsgTypeURL(message))
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
