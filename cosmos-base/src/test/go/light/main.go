// CometBFT's own light client, for the tests' recordings. A block is a LightBlock in base64.
//
//	fetch RPC CHAIN COUNT   prints a chain's first blocks, one to a line
//	judge                   reads a case in JSON from each line, and prints its verdict
package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"strconv"
	"time"

	"github.com/cometbft/cometbft/libs/math"
	"github.com/cometbft/cometbft/light"
	"github.com/cometbft/cometbft/light/provider/http"
	wire "github.com/cometbft/cometbft/proto/tendermint/types"
	"github.com/cometbft/cometbft/types"
)

type trial struct {
	Trusted, Offered []byte
	Now              time.Time
	Period, Drift    time.Duration
	Level            math.Fraction
}

func main() {
	if os.Args[1] == "fetch" {
		fetch(os.Args[2], os.Args[3], must(strconv.ParseInt(os.Args[4], 10, 64)))
		return
	}
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var next trial
		must(0, input.Decode(&next))
		fmt.Println(next.verdict())
	}
}

func fetch(rpc, chain string, count int64) {
	node := must(http.New(chain, rpc))
	for height := int64(1); height <= count; height++ {
		block := must(must(node.LightBlock(context.Background(), height)).ToProto())
		fmt.Println(base64.StdEncoding.EncodeToString(must(block.Marshal())))
	}
}

func (t trial) verdict() string {
	trusted := must(decode(t.Trusted))
	offered, err := decode(t.Offered)
	if err == nil {
		err = light.Verify(trusted.SignedHeader, trusted.ValidatorSet,
			offered.SignedHeader, offered.ValidatorSet, t.Period, t.Now, t.Drift, t.Level)
	}
	switch {
	case err == nil:
		return "VERIFIED"
	case errors.As(err, &light.ErrOldHeaderExpired{}):
		return "EXPIRED"
	case errors.As(err, &light.ErrNewValSetCantBeTrusted{}):
		return "TOO_FAR"
	}
	return "INVALID"
}

// decode checks what a provider does before the client sees a block.
func decode(bytes []byte) (*types.LightBlock, error) {
	var message wire.LightBlock
	if err := message.Unmarshal(bytes); err != nil {
		return nil, err
	}
	block, err := types.LightBlockFromProto(&message)
	if err != nil {
		return nil, err
	}
	return block, block.ValidateBasic(block.ChainID)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
