// Checks proofs with the ICS-23 project's own verifier. Each line of input is a claim in JSON, and
// each line of output says whether its proof holds.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"

	ics23 "github.com/cosmos/ics23/go"
)

// A claim with no value says that the key is absent.
type claim struct {
	Store                                 string
	AppHash, Key, Value, InStore, OfStore []byte
}

func main() {
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var next claim
		if err := input.Decode(&next); err != nil {
			log.Fatal(err)
		}
		fmt.Println(next.holds())
	}
}

func (c claim) holds() bool {
	var inStore, ofStore ics23.CommitmentProof
	if inStore.Unmarshal(c.InStore) != nil || ofStore.Unmarshal(c.OfStore) != nil {
		return false
	}
	root, err := inStore.Calculate()
	if err != nil || !ics23.VerifyMembership(ics23.TendermintSpec, c.AppHash, &ofStore, []byte(c.Store), root) {
		return false
	}
	if len(c.Value) == 0 {
		return ics23.VerifyNonMembership(ics23.SmtSpec, root, &inStore, c.Key)
	}
	return ics23.VerifyMembership(ics23.SmtSpec, root, &inStore, c.Key, c.Value)
}
